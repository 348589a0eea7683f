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
import { useAction, useRemembered } from "../parts/hooks";
import { Problem } from "../parts/Problem";
import { link } from "../route";
import { account } from "../social/account-stream";
import { say, sayEnum, sayRich } from "../words";
import { isOver, join, ownPause, pauseEntry, takesEntries } from "./entries";
import { isForPairs } from "./Rows";

function statusText(tournament: Tournament, entry: TournamentEntry): string | undefined {
  if (isOver(tournament)) return undefined;
  if (entry.tableId) return say("tournaments.status.playing");
  if (!takesEntries(tournament)) return say("tournaments.status.noMorePairing");
  if (ownPause(entry)) return sayEnum("tournaments.pauses", PauseCause, ownPause(entry));
  if (entry.state === EntryState.AWAITING_PARTNER) return say("tournaments.status.awaitingPartner");
  if (entry.state === EntryState.PAUSED) return say("tournaments.status.partnerPaused");
  if (tournament.state === TournamentState.UPCOMING) return say("tournaments.status.awaitingStart");
  if (entry.state === EntryState.ABSENT && isForPairs(tournament))
    return say("tournaments.status.partnerAway");
  const isBusy = account.value?.tables.some(
    ({ table }) => table?.tournament?.id !== tournament.id && (table?.rated || table?.tournament),
  );
  return isBusy ? say("tournaments.status.busy") : say("tournaments.status.waiting");
}

interface Props {
  tournament: Tournament;
  entry: TournamentEntry | undefined;
}

/** The player's part in a tournament: their place, and joining or pausing. */
export function OwnEntry({ tournament, entry }: Props) {
  const action = useAction();
  const [word, setWord] = useRemembered("partner code", "");
  const { code, state, options, entryCount } = tournament;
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
  async function enter(partnerCode: string): Promise<void> {
    await getReadyToSit();
    await join(code, partnerCode);
    if (partnerCode) setWord(partnerCode);
  }
  return (
    <Form
      class="own-entry"
      onSend={(field) => action.run(() => (isIn ? pauseEntry(code) : enter(field("partner"))))}
    >
      {entry?.place && state !== TournamentState.UPCOMING ? (
        <b>{say("pages.yourPlace", { rank: entry.place, total: entryCount })}</b>
      ) : null}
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
        {isOpen && (
          <button type="submit" class={isIn ? "" : "primary"} disabled={action.isBusy}>
            {isIn ? leaveText : entry ? say("tournaments.resume") : say("tournaments.join")}
          </button>
        )}
      </div>
    </Form>
  );
}
