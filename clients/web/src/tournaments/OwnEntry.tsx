import { AccountKind } from "../gen/bura/v1/account_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import {
  Admission,
  EntryState,
  PauseCause,
  type Tournament,
  type TournamentEntry,
  TournamentState,
} from "../gen/bura/v1/tournament_pb";
import { Field, Form } from "../parts/controls";
import { GuestName, getReadyToSit } from "../parts/GuestName";
import { Problem } from "../parts/Problem";
import { link } from "../route";
import { account } from "../social/account-stream";
import { useAction } from "../state/action";
import { useRemembered } from "../state/remembered";
import { say, sayEnum, sayRich } from "../words";
import { isOver, join, ownPause, pauseEntry, placeText, takesEntries } from "./entries";
import { isForPairs } from "./Rows";

/** The server decides. This only explains why the player waits. */
function holdsItsPlayers({ rated, tournament, clock, players }: Table): boolean {
  const people = players.filter(({ accountId, kind }) => accountId && kind !== AccountKind.BOT);
  return Boolean(rated || tournament || (clock && people.length > 1));
}

function statusText(tournament: Tournament, entry: TournamentEntry): string | undefined {
  if (isOver(tournament)) return undefined;
  if (entry.tableId) return say("tournaments.status.playing");
  if (entry.disqualified) return undefined;
  if (!takesEntries(tournament)) return say("tournaments.status.noMorePairing");
  if (ownPause(entry)) return sayEnum("tournaments.pauses", PauseCause, ownPause(entry));
  if (entry.state === EntryState.AWAITING_PARTNER) return say("tournaments.status.awaitingPartner");
  if (entry.state === EntryState.PAUSED) return say("tournaments.status.partnerPaused");
  if (tournament.state === TournamentState.UPCOMING) return say("tournaments.status.awaitingStart");
  if (entry.state === EntryState.ABSENT && isForPairs(tournament))
    return say("tournaments.status.partnerAway");
  const isBusy = account.value?.tables.some(
    ({ table }) => table && table.tournament?.id !== tournament.id && holdsItsPlayers(table),
  );
  return isBusy ? say("tournaments.status.busy") : say("tournaments.status.waiting");
}

/** It is offered until the pair has a match in play or counted. */
function ChangePartner({ enter }: { enter(partnerCode: string): Promise<void> }) {
  const action = useAction();
  return (
    <details>
      <summary>{say("tournaments.changePartner")}</summary>
      <Form
        class="part"
        onSend={(field, form) =>
          action.run(async () => {
            await enter(field("partner"));
            form.reset();
          })
        }
      >
        <p class="quiet">{say("tournaments.leavesPartner")}</p>
        <Field label={say("tournaments.newWord")} name="partner" maxLength={64} required />
        <Problem error={action.error} />
        <button type="submit" disabled={action.isBusy}>
          {say("tournaments.useNewWord")}
        </button>
      </Form>
    </details>
  );
}

interface Props {
  tournament: Tournament;
  entry: TournamentEntry | undefined;
}

/** The player's part in a tournament: their place, and joining or pausing. */
export function OwnEntry({ tournament, entry }: Props) {
  const action = useAction();
  const [word, setWord] = useRemembered("partner code", "");
  const { code, state, options } = tournament;
  const isOpen = takesEntries(tournament);
  if (!entry && !isOpen) return null;
  if (!entry && options?.admission === Admission.BOTS)
    return <p class="quiet">{say("tournaments.onlyBots")}</p>;

  const isIn = entry && !ownPause(entry);
  const isAlone = entry?.state === EntryState.AWAITING_PARTNER;
  const leaveText =
    isAlone || state === TournamentState.UPCOMING
      ? say("tournaments.withdraw")
      : say("tournaments.pause");
  const place = placeText(tournament, entry);
  const isRemoved = entry?.disqualified && ownPause(entry) === PauseCause.REMOVED;
  const mayChangePartner =
    isOpen &&
    isForPairs(tournament) &&
    entry &&
    !isRemoved &&
    !entry.tableId &&
    !entry.matches.length;
  async function enter(partnerCode: string): Promise<void> {
    await getReadyToSit();
    await join(code, partnerCode);
    if (partnerCode) setWord(partnerCode);
  }
  return (
    <>
      <Form
        class="own-entry"
        onSend={(field) => action.run(() => (isIn ? pauseEntry(code) : enter(field("partner"))))}
      >
        {place && (state !== TournamentState.UPCOMING || entry?.disqualified) && <b>{place}</b>}
        <p role="status">{entry && statusText(tournament, entry)}</p>
        {isOpen && isAlone && word && (
          <p>{sayRich("tournaments.yourWord", { word: <bdi class="code">{word}</bdi> })}</p>
        )}
        {!entry && <GuestName />}
        {!entry && isForPairs(tournament) && (
          <Field label={say("pages.partnerCode")} name="partner" maxLength={64} required />
        )}
        <Problem error={action.error} />
        <div class="row">
          {entry?.tableId && (
            <a class="button" href={link("table", entry.tableId)}>
              {say("social.toTable")}
            </a>
          )}
          {isOpen && !isRemoved && (
            <button type="submit" class={isIn ? "" : "primary"} disabled={action.isBusy}>
              {isIn ? leaveText : entry ? say("tournaments.resume") : say("tournaments.join")}
            </button>
          )}
        </div>
      </Form>
      {mayChangePartner && <ChangePartner enter={enter} />}
    </>
  );
}
