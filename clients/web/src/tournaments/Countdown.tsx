import { type Tournament, TournamentState } from "../gen/bura/v1/tournament_pb";
import { useNow } from "../state/now";
import { sayEnum } from "../words";
import { isOver } from "./entries";
import { msOf, type ServerClock, timeLeftText } from "./time";

function nextDeadline({ state, options, endsAt, finishBy }: Tournament) {
  if (state === TournamentState.UPCOMING) return options?.startsAt;
  return state === TournamentState.RUNNING ? endsAt : finishBy;
}

/** How a tournament stands, and how long until that changes. */
export function Countdown({ tournament, clock }: { tournament: Tournament; clock: ServerClock }) {
  const isCounting = !isOver(tournament);
  useNow(250, isCounting);
  return (
    <span class="countdown" role={isCounting ? "timer" : undefined}>
      <small>{sayEnum("tournaments.states", TournamentState, tournament.state)}</small>{" "}
      {isCounting && <b>{timeLeftText(msOf(nextDeadline(tournament)) - clock())}</b>}
    </span>
  );
}
