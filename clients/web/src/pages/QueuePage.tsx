import { useState } from "preact/hooks";
import { follow } from "../api/retrying";
import { matchmaker } from "../api/services";
import { CardBacks } from "../cards/Card";
import type { Waiting } from "../gen/bura/v1/matchmaker_pb";
import { useAction, useNow, useWork } from "../parts/hooks";
import { termsText } from "../parts/names";
import { DeadEnd, Problem } from "../parts/Problem";
import { chosenTerms, preferences } from "../preferences";
import { moveOn } from "../route";
import { words } from "../words";
import { openComputerTable } from "./play-computer";

/** The request id is in the address, so a reload keeps its place in the queue. */
export function QueuePage({ requestId, partnerCode }: { requestId: string; partnerCode: string }) {
  const w = words.value;
  const [terms] = useState({ ...chosenTerms(), rated: preferences.value.rated });
  const [waiting, setWaiting] = useState<Waiting & { at: number }>();
  const action = useAction();
  const playComputer = () => action.run(async () => moveOn("table", await openComputerTable()));
  const now = useNow(500);
  const error = useWork(
    (signal) =>
      follow((options) => matchmaker.findMatch({ ...terms, requestId, partnerCode }, options), {
        signal,
        onMessage({ state }) {
          if (state.case === "waiting") setWaiting({ ...state.value, at: performance.now() });
          if (state.case === "seating") moveOn("table", state.value.tableId);
        },
      }),
    requestId,
  );
  if (error) return <DeadEnd error={error} />;
  const seconds = waiting ? Math.floor((waiting.waitedMs + now - waiting.at) / 1000) : 0;
  return (
    <section class="sheet narrow centred">
      <div class="shuffling">
        <CardBacks count={3} />
      </div>
      <h1>{waiting?.awaitingPartner ? w.awaitingPartner : w.searching}</h1>
      <p>{termsText(terms.rules, terms.rated)}</p>
      <p class="final-score" role="timer">
        {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
      </p>
      <p class="quiet">{waiting && w.inQueue(waiting.playersWaiting)}</p>
      <button type="button" disabled={action.isBusy} onClick={playComputer}>
        {w.computerInstead}
      </button>
      <Problem error={action.error} />
      <button type="button" onClick={() => moveOn("")}>
        {w.cancel}
      </button>
    </section>
  );
}
