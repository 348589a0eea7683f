import { fromJsonString } from "@bufbuild/protobuf";
import { useState } from "preact/hooks";
import { follow } from "../api/retrying";
import { matchmaker } from "../api/services";
import { CardBacks } from "../cards/Card";
import type { Rules } from "../gen/bura/v1/game_pb";
import { FindMatchRequestSchema, type Seating, type Waiting } from "../gen/bura/v1/matchmaker_pb";
import { minutesText } from "../parts/durations";
import { ErrorPage, Problem } from "../parts/Problem";
import { preferences } from "../preferences";
import { moveOn } from "../route";
import { useAction } from "../state/action";
import { useNow } from "../state/now";
import { useQuery } from "../state/query";
import { cannotBeRated, chosenRules, termsToAsk } from "../terms/chosen-terms";
import { HouseRuleList } from "../terms/HouseRuleList";
import { RatedNotice } from "../terms/RatedNotice";
import { basicTermsText } from "../terms/terms-text";
import { isServerLanguage, say } from "../words";
import { openComputerTable } from "./play-computer";

interface Props {
  requestId: string;
  partnerCode?: string;
  /** The search that joins an open table, in place of one on the player's own terms. */
  searchJson?: string;
}

async function searchFor({ partnerCode, searchJson }: Props, signal: AbortSignal) {
  if (!searchJson) {
    return { ...(await termsToAsk(signal)), rated: preferences.value.rated, partnerCode };
  }
  const { rules, clock, rated, opponentId } = fromJsonString(FindMatchRequestSchema, searchJson);
  return { rules, clock, rated, opponentId };
}

/** The request id is in the address, so a reload keeps its place in the queue. */
export function QueuePage(props: Props) {
  const { requestId } = props;
  const [terms, setTerms] = useState<{ rules?: Rules; rated: boolean }>();
  const [waiting, setWaiting] = useState<Waiting & { at: number }>();
  const [isLost, setIsLost] = useState(false);
  const action = useAction();
  const playComputer = () =>
    action.run(async (here) => {
      here.moveOn("table", await openComputerTable());
    });
  const now = useNow(500);
  const error = useQuery(
    async (signal) => {
      const asked = await searchFor(props, signal);
      // Left unset, a person meets no bot but one whom they pick from the open tables.
      const request = {
        ...asked,
        requestId,
        avoidBots: preferences.value.bots ? false : undefined,
      };
      setTerms(asked);
      let seating: Seating | undefined;
      await follow((options) => matchmaker.findMatch(request, options), {
        signal,
        onLost: () => setIsLost(true),
        onMessage({ state }) {
          setIsLost(false);
          if (state.case === "waiting") setWaiting({ ...state.value, at: performance.now() });
          if (state.case === "seating") seating = state.value;
        },
      });
      moveOn("table", seating?.tableId ?? "");
    },
    [requestId],
  ).error;
  if (error) {
    // The server gives its reason in English.
    const needsReason = !isServerLanguage() && cannotBeRated(chosenRules());
    return <ErrorPage error={error}>{needsReason && <RatedNotice />}</ErrorPage>;
  }
  const since = waiting ? now - waiting.at : 0;
  const penaltyMs = (waiting?.penaltyMs ?? 0) - since;
  const heading = waiting?.awaitingPartner ? say("pages.awaitingPartner") : say("pages.searching");
  return (
    <section class="sheet narrow centred">
      <div class="shuffling">
        <CardBacks count={3} />
      </div>
      <h1 aria-live="polite">{isLost ? say("social.connectionLost") : heading}</h1>
      <p>{basicTermsText(terms?.rules, terms?.rated)}</p>
      <HouseRuleList rules={terms?.rules} />
      <p class="final-score" role="timer">
        {minutesText((waiting?.waitedMs ?? 0) + since)}
      </p>
      {penaltyMs > 0 ? (
        <p class="problem">{say("social.penalty", { time: minutesText(penaltyMs + 999) })}</p>
      ) : (
        <p class="quiet">
          {waiting && !isLost && say("pages.inQueue", { count: waiting.playersWaiting })}
        </p>
      )}
      <button type="button" disabled={action.isBusy} onClick={playComputer}>
        {say("pages.computerInstead")}
      </button>
      <Problem error={action.error} />
      <button type="button" onClick={() => moveOn("")}>
        {say("pages.cancel")}
      </button>
    </section>
  );
}
