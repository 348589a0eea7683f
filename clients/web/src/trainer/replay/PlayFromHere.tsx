import { ask } from "../../api/retrying";
import { matchmaker, newRequestId, tables } from "../../api/services";
import { getReadyToSit } from "../../parts/GuestName";
import { Problem } from "../../parts/Problem";
import type { Visit } from "../../route";
import { isFromPosition } from "../../social/practice";
import { useAction } from "../../state/action";
import { computerTerms } from "../../terms/chosen-terms";
import { say } from "../../words";
import type { Place } from "./place";

/** They count for nothing, but each would stay open, and take one of the player's tables. */
async function leaveEarlierPractice(): Promise<void> {
  const { seatings } = await ask((options) => matchmaker.listLiveTables({}, options));
  const resigning = seatings
    .filter(isFromPosition)
    .map(({ tableId }) => ask((options) => tables.resign({ tableId }, options)));
  await Promise.allSettled(resigning);
}

async function practise(tableId: string, { hand, moves, seat }: Place, here: Visit): Promise<void> {
  // Before the sign-in can change, since only this account may be able to read it.
  const { recordJson } = await ask((options) => tables.getRecord({ tableId }, options));
  await getReadyToSit();
  await leaveEarlierPractice();
  const start = { recordJson, hand, moves, seat };
  const request = { ...computerTerms(), start, requestId: newRequestId() };
  const { seating } = await ask((options) => matchmaker.playComputer(request, options));
  here.go("table", seating?.tableId ?? "");
}

/** Opens a practice table at a position of a finished match. */
export function PlayFromHere(props: { tableId: string; place: Place; disabled?: boolean }) {
  const action = useAction();
  return (
    <>
      <button
        type="button"
        disabled={props.disabled || action.isBusy}
        onClick={() => action.run((here) => practise(props.tableId, props.place, here))}
      >
        {say("trainer.replay.playFromHere")}
      </button>
      <Problem error={action.error} />
    </>
  );
}
