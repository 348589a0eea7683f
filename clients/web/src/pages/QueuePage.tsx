import { useState } from "preact/hooks";
import { follow } from "../api/retrying";
import { matchmaker } from "../api/services";
import { CardBacks } from "../cards/Card";
import type { Rules } from "../gen/bura/v1/game_pb";
import type { Seating, Waiting } from "../gen/bura/v1/matchmaker_pb";
import { useAction, useNow, useWork } from "../parts/hooks";
import { DeadEnd, Problem } from "../parts/Problem";
import { preferences } from "../preferences";
import { moveOn } from "../route";
import { tableOn, termsToAsk } from "../terms/asking";
import { HouseRuleList } from "../terms/HouseRuleList";
import { RatedNotice } from "../terms/RatedNotice";
import { basicTermsText } from "../terms/terms-text";
import { words } from "../words";
import { openComputerTable } from "./play-computer";

/** The request id is in the address, so a reload keeps its place in the queue. */
export function QueuePage({ requestId, partnerCode }: { requestId: string; partnerCode: string }) {
  const w = words.value;
  const [terms, setTerms] = useState<{ rules: Rules; rated: boolean }>();
  const [waiting, setWaiting] = useState<Waiting & { at: number }>();
  const action = useAction();
  const playComputer = () => action.run(async () => moveOn("table", await openComputerTable()));
  const now = useNow(500);
  const error = useWork(async (signal) => {
    const asked = { ...(await termsToAsk(signal)), rated: preferences.value.rated };
    setTerms(asked);
    let seating: Seating | undefined;
    await follow((options) => matchmaker.findMatch({ ...asked, requestId, partnerCode }, options), {
      signal,
      onMessage({ state }) {
        if (state.case === "waiting") setWaiting({ ...state.value, at: performance.now() });
        if (state.case === "seating") seating = state.value;
      },
    });
    moveOn("table", await tableOn(asked.rules, seating));
  }, requestId);
  if (error) {
    // The server gives its reason in English.
    const needsTranslating = preferences.value.language !== "en";
    return <DeadEnd error={error}>{needsTranslating && <RatedNotice />}</DeadEnd>;
  }
  const seconds = waiting ? Math.floor((waiting.waitedMs + now - waiting.at) / 1000) : 0;
  return (
    <section class="sheet narrow centred">
      <div class="shuffling">
        <CardBacks count={3} />
      </div>
      <h1>{waiting?.awaitingPartner ? w.awaitingPartner : w.searching}</h1>
      <p>{basicTermsText(terms?.rules, terms?.rated)}</p>
      <HouseRuleList rules={terms?.rules} />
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
