import { timestampMs } from "@bufbuild/protobuf/wkt";
import { AccountKind } from "../gen/bura/v1/account_pb";
import { Variant } from "../gen/bura/v1/game_pb";
import { LinkKind } from "../gen/bura/v1/moderation_pb";
import { type Sanction, SanctionKind, StaffRole } from "../gen/bura/v1/notice_pb";
import type { FinishedMatch } from "../gen/bura/v1/standings_pb";
import { go, link } from "../route";
import { AuditLog } from "./AuditLog";
import { admin, isOperator, useRead } from "./admin-api";
import {
  Act,
  type Deed,
  Grid,
  Input,
  Loading,
  Pages,
  Panel,
  Seats,
  termsOf,
  timeText,
  Who,
  wordsOf,
} from "./parts";
import { Sanctioning, voiding } from "./Sanctioning";
import { TableList } from "./Tables";

export function Players({ id: account }: { id: string }) {
  function search(event: SubmitEvent) {
    event.preventDefault();
    go("players", String(new FormData(event.currentTarget as HTMLFormElement).get("account")));
  }
  return (
    <Panel title="Find a player">
      <form class="row joined" onSubmit={search}>
        <Input label="Name or id" name="account" defaultValue={account} required />
        <button type="submit">Find</button>
      </form>
      {account && (
        <Pages read={(pageToken, options) => admin.findPlayers({ account, pageToken }, options)}>
          {({ players }) => (
            <Grid
              heads={["Player", "Kind", "Last seen"]}
              rows={players.map((each) => [
                <Who key="who" id={each.account?.id} name={each.account?.name} />,
                wordsOf(AccountKind[each.account?.kind ?? 0]) + (each.banned ? ", banned" : ""),
                timeText(each.usedAt),
              ])}
            />
          )}
        </Pages>
      )}
    </Panel>
  );
}

const isInForce = (kind: SanctionKind) => (each: Sanction) =>
  each.kind === kind && !each.endedAt && (!each.endsAt || timestampMs(each.endsAt) > Date.now());

function resultOf(
  { table, result, score, ratingChanges, voided }: FinishedMatch,
  id: string,
): string {
  const seat = table?.players.findIndex(({ accountId }) => accountId === id) ?? 0;
  const change = ratingChanges[seat]?.toLocaleString("en-GB", { signDisplay: "always" }) ?? "";
  if (voided || result?.winningSide === undefined) return "void";
  return `${result.winningSide === seat % 2 ? "won" : "lost"} ${score[seat % 2]} : ${score[1 - (seat % 2)]} ${change}`;
}

function Matches({ id }: { id: string }) {
  return (
    <Panel title="Matches">
      <Pages
        read={(pageToken, options) =>
          admin.listMatchesOfPlayer({ accountId: id, pageToken }, options)
        }
      >
        {({ matches }) => {
          const open = matches.filter(
            ({ table, voided }) => !voided && (table?.rated || table?.tournament),
          );
          const voidTicked: Deed = (field) => {
            const tableIds = open.map(({ table }) => table?.id ?? "").filter(field);
            return voiding(id, { tableIds })(field);
          };
          return (
            <Act
              deeds={{ "Void the ticked matches": open.length > 0 && voidTicked }}
              why={open.length > 0 && "Why they are void"}
            >
              <Grid
                heads={["Void", "Ended", "Terms", "Players", "Result"]}
                rows={matches.map((match) => [
                  open.includes(match) && (
                    <input
                      key={match.table?.id}
                      type="checkbox"
                      name={match.table?.id}
                      aria-label="Void"
                    />
                  ),
                  <a key="table" href={link("table", match.table?.id ?? "")}>
                    {timeText(match.finishedAt)}
                  </a>,
                  termsOf(match.table),
                  <Seats key="seats" table={match.table} />,
                  resultOf(match, id),
                ])}
              />
            </Act>
          );
        }}
      </Pages>
    </Panel>
  );
}

function ForOperators({ id: account, name }: { id: string; name: string }) {
  const reset: Deed = async (field) => {
    const { password } = await admin.resetPassword({ account, reason: field("reason") });
    return `Pass this password on privately: ${password}`;
  };
  const erase: Deed = async (field) => {
    if (!confirm(`Erase ${name}? It cannot be undone.`)) return "Nothing was erased.";
    await admin.erasePlayer({ account, reason: field("reason") });
    go("players");
    return `${name} is erased.`;
  };
  return (
    <Panel title="The account">
      <Act why="Why" deeds={{ "Reset the password": reset, Erase: erase }} />
    </Panel>
  );
}

export function OnePlayer({ id }: { id: string }) {
  const { answer, error } = useRead(
    (options) => admin.inspectPlayer({ account: id }, options),
    [id],
  );
  if (!answer?.player) return <Loading error={error} />;
  const { player, role, sanctions, companions, links } = answer;
  const name = player.account?.name ?? "";
  const lifting = (kind: SanctionKind, isOn = sanctions.some(isInForce(kind))): Deed | false =>
    isOn &&
    (async (field) => {
      await admin.liftSanction({ account: id, kind, reason: field("reason") });
      return "The sanction is lifted.";
    });
  const note: Deed = async (field) => {
    await admin.addNote({ account: id, text: field("text") });
    return "The note is kept.";
  };
  const facts = [
    wordsOf(AccountKind[player.account?.kind ?? 0]),
    role && wordsOf(StaffRole[role]),
    player.banned && "banned",
  ];
  return (
    <>
      <Panel title={name}>
        <p>
          {facts.filter(Boolean).join(", ")} · made {timeText(player.createdAt)} · last seen{" "}
          {timeText(player.usedAt)} · {id}
        </p>
        <Sanctioning
          account={id}
          more={{
            "Allow chat": lifting(SanctionKind.CHAT_TIMEOUT),
            "Allow rated": lifting(SanctionKind.RATED_EXCLUSION),
            Unban: lifting(SanctionKind.BAN, player.banned),
          }}
        />
      </Panel>
      <div class="cards">
        <Panel title="Ratings">
          <Grid
            heads={["Variant", "Rating", "Won", "Played"]}
            rows={player.standings
              .filter(({ played }) => played)
              .map((each) => [
                wordsOf(Variant[each.variant]),
                each.ratedPlayed ? each.rating : "",
                each.won,
                each.played,
              ])}
          />
        </Panel>
        <Panel title="Sanctions">
          <Grid
            heads={["When", "What", "Until", "Why"]}
            rows={sanctions.map((each) => [
              timeText(each.madeAt),
              wordsOf(SanctionKind[each.kind]),
              timeText(each.endedAt ?? each.endsAt),
              each.reason,
            ])}
          />
        </Panel>
        <Panel title="Often met">
          <Grid
            heads={["Player", "As partner", "As opponent", "Beaten"]}
            rows={companions.map((each) => [
              <Who key="who" id={each.account?.id} name={each.account?.name} />,
              each.asPartner,
              each.asOpponent,
              each.beaten,
            ])}
          />
        </Panel>
        <Panel title="Hints of other accounts">
          <p class="quiet">
            Households, schools and mobile networks share addresses, so a link proves nothing.
          </p>
          <Grid
            heads={["Player", "Shares a", "Among", "Last"]}
            rows={links.map((each) => [
              <span key="who">
                <Who id={each.account?.id} name={each.account?.name} /> {each.banned && "(banned)"}
              </span>,
              wordsOf(LinkKind[each.kind]),
              each.sharedBy < 100 ? each.sharedBy : "100 or more",
              timeText(each.seenAt),
            ])}
          />
        </Panel>
      </div>
      {player.liveTables.length > 0 && (
        <Panel title="In play">
          <TableList tables={player.liveTables} />
        </Panel>
      )}
      <Matches id={id} />
      <Panel title="Notes and actions">
        <Act why={false} deeds={{ "Add the note": note }}>
          <Input
            label="A note, which is in the player's download too"
            name="text"
            maxLength={1000}
            required
          />
        </Act>
        <AuditLog accountId={id} />
      </Panel>
      {isOperator() && <ForOperators id={id} name={name} />}
    </>
  );
}
