import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { newRequestId } from "../api/services";
import { Variant } from "../gen/bura/v1/game_pb";
import { TournamentFilter, TournamentState } from "../gen/bura/v1/tournament_pb";
import { link } from "../route";
import { isOperator, tournamentAdmin, useRead } from "./admin-api";
import {
  Act,
  type Deed,
  Grid,
  Input,
  Loading,
  Pages,
  Panel,
  Pick,
  timeText,
  Who,
  wordsOf,
} from "./parts";

const DAY = 86_400;

const schedule: Deed = async (field) => {
  const options = {
    name: field("name"),
    rules: { variant: Number(field("variant")), target: Number(field("target")) },
    rated: field("rated") === "1",
    public: true,
    startsAt: field("start") ? timestampFromDate(new Date(field("start"))) : undefined,
    lengthSeconds: Number(field("minutes")) * 60,
  };
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const repeatSeconds = Number(field("repeat"));
  await tournamentAdmin.scheduleTournament({
    options,
    repeatSeconds,
    timeZone,
    requestId: newRequestId(),
  });
  return `${options.name} is scheduled.`;
};

function List({ title, filter }: { title: string; filter: TournamentFilter }) {
  return (
    <Panel title={title}>
      <Pages
        read={(pageToken, options) =>
          tournamentAdmin.listAllTournaments({ filter, pageToken }, options)
        }
      >
        {({ tournaments }) => (
          <Grid
            heads={["Name", "Starts", "State", "Entries", "Maker"]}
            rows={tournaments.map(({ id, options, state, entryCount, maker, unlisted }) => [
              <a key="name" href={link("tournament", id)}>
                <bdi>{options?.name}</bdi>
              </a>,
              timeText(options?.startsAt),
              wordsOf(TournamentState[state]) + (unlisted || !options?.public ? ", unlisted" : ""),
              entryCount,
              <Who key="maker" id={maker?.accountId} name={maker?.name ?? "staff"} />,
            ])}
          />
        )}
      </Pages>
    </Panel>
  );
}

export function Tournaments() {
  const variants = [Variant.THREE_CARD, Variant.FIVE_CARD, Variant.TWO_VS_TWO];
  return (
    <>
      <List title="Running and upcoming" filter={TournamentFilter.UNSPECIFIED} />
      {isOperator() && (
        <Panel title="Schedule one">
          <Act why={false} deeds={{ Schedule: schedule }}>
            <Input label="Name" name="name" maxLength={60} required />
            <Pick
              label="Variant"
              name="variant"
              options={variants.map((each) => [each, wordsOf(Variant[each])])}
            />
            <Pick
              label="Play to"
              name="target"
              options={[3, 5, 7, 11].map((each) => [each, String(each)])}
            />
            <Pick
              label="Rating"
              name="rated"
              options={[
                [1, "Rated"],
                [0, "Casual"],
              ]}
            />
            <Input label="Start, if not now" name="start" type="datetime-local" />
            <Input label="Minutes" name="minutes" type="number" defaultValue="60" required />
            <Pick
              label="Repeat"
              name="repeat"
              options={[
                [0, "Never"],
                [DAY, "Daily"],
                [7 * DAY, "Weekly"],
              ]}
            />
          </Act>
        </Panel>
      )}
      <List title="Finished" filter={TournamentFilter.FINISHED} />
    </>
  );
}

export function OneTournament({ id: tournament }: { id: string }) {
  const query = { tournament, pageSize: 100 };
  const { answer, error } = useRead(
    (options) => tournamentAdmin.inspectTournament({ query }, options),
    [tournament],
    5000,
  );
  if (!answer?.view?.tournament) return <Loading error={error} />;
  const { options, state, repeatSeconds } = answer.view.tournament;
  const isOver = state === TournamentState.FINISHED || state === TournamentState.CANCELLED;
  const cancel =
    (stopRepeating: boolean): Deed =>
    async (field) => {
      await tournamentAdmin.cancelAnyTournament({
        tournament,
        stopRepeating,
        reason: field("reason"),
      });
      return "The tournament is cancelled.";
    };
  const disqualify =
    (disqualified: boolean): Deed =>
    async (field) => {
      const request = {
        tournament,
        disqualified,
        account: field("account"),
        reason: field("reason"),
      };
      const { entry } = await tournamentAdmin.setDisqualified(request);
      return entry?.disqualified ? "They are disqualified." : "They have their place.";
    };
  return (
    <Panel title={options?.name ?? ""}>
      <p>
        {wordsOf(TournamentState[state])} · starts {timeText(options?.startsAt)}
      </p>
      {!isOver && (
        <Act
          why="Reason, which entrants are shown"
          deeds={{
            Cancel: cancel(false),
            "Cancel and stop repeating": repeatSeconds > 0 && cancel(true),
          }}
        />
      )}
      <Grid
        heads={["Place", "Players", "Score"]}
        rows={answer.view.standings.map(({ place, players, score, disqualified }) => [
          disqualified ? "disqualified" : place,
          <span key="who" class="seats">
            {players.map(({ accountId, name }) => (
              <Who key={accountId} id={accountId} name={name} />
            ))}
          </span>,
          score,
        ])}
      />
      <Act deeds={{ Disqualify: disqualify(true), Reinstate: disqualify(false) }}>
        <Input label="Player's name or id" name="account" required />
      </Act>
    </Panel>
  );
}
