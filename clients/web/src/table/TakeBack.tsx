import { useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { matchmaker, newRequestId } from "../api/services";
import type { Position } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { useKeys } from "../input/keys";
import { Problem } from "../parts/Problem";
import type { Visit } from "../route";
import { useAction } from "../state/action";
import { say } from "../words";
import type { LiveTable } from "./live-table";

/** Goes to a fork of the table at `position`, or else just before the player's latest move. */
export async function takeBack(live: LiveTable, here: Visit, position?: Position): Promise<void> {
  const request = { tableId: live.id, position, requestId: newRequestId() };
  // The old table is cancelled, which its stream may tell before the fork's id has come.
  const release = live.framePlayer.hold();
  try {
    const { seating } = await ask((options) => matchmaker.takeBack(request, options));
    here.moveOn("table", seating?.tableId ?? "");
  } catch (error) {
    release();
    throw error;
  }
}

/** For a table with no other person. It asks first if a match that counts would stop counting. */
export function TakeBack({ live, table }: { live: LiveTable; table: Table }) {
  const action = useAction();
  const [isAsking, setIsAsking] = useState(false);
  const view = live.latest.value?.view;
  const isCostly = !table.practice && !view?.matchResult;
  const hasMoved =
    (view?.handNumber ?? 0) > 1 ||
    live.history.value.some((line) => line.kind === "move" && line.move.seat === view?.seat);
  function press() {
    if (!hasMoved) return;
    if (isCostly && !isAsking) setIsAsking(true);
    else action.run((here) => takeBack(live, here));
  }
  useKeys({ Z: press }, isAsking);
  return (
    <section class="panel take-back">
      <button
        type="button"
        class={isAsking ? "primary" : ""}
        disabled={!hasMoved || action.isBusy}
        aria-keyshortcuts="Z"
        onClick={press}
      >
        {isAsking ? say("advice.reallyTakeBack") : say("advice.takeBack")}
      </button>
      {isAsking && (
        <button type="button" onClick={() => setIsAsking(false)}>
          {say("pages.cancel")}
        </button>
      )}
      <p class="quiet" aria-live="polite">
        {table.practice ? say("advice.practiceNote") : isAsking && say("advice.takeBackWarning")}
      </p>
      <Problem error={action.error} />
    </section>
  );
}
