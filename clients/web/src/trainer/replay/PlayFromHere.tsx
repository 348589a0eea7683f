import { ask } from "../../api/retrying";
import { matchmaker, newRequestId, tables } from "../../api/services";
import { getReadyToSit } from "../../parts/GuestName";
import { useAction } from "../../parts/hooks";
import { Problem } from "../../parts/Problem";
import { fromHere } from "../../route";
import { computerTerms } from "../../terms/chosen-terms";
import { say } from "../../words";
import type { Place } from "./place";

async function practise(tableId: string, { hand, moves, seat }: Place): Promise<void> {
  const here = fromHere();
  // Before the sign-in can change, since only this account may be able to read it.
  const { recordJson } = await ask((options) => tables.getRecord({ tableId }, options));
  await getReadyToSit();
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
        onClick={() => action.run(() => practise(props.tableId, props.place))}
      >
        {say("trainer.replay.playFromHere")}
      </button>
      <Problem error={action.error} />
    </>
  );
}
