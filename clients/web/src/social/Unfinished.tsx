import { useEffect } from "preact/hooks";
import { ask } from "../api/retrying";
import { matchmaker } from "../api/services";
import { isNameless, me } from "../api/session";
import { Summons } from "../gen/bura/v1/lobby_pb";
import { link } from "../route";
import { useQuery } from "../state/query";
import { optionsText, termsText } from "../terms/terms-text";
import { say } from "../words";
import { account } from "./account-stream";
import { isOpen, ownSeat } from "./invitations";
import { isFromPosition } from "./practice";
import { askFate, noteFate, tablesThatAre } from "./seats-held";

/** Tells of matches that left the live tables while the page was not there to see them end. */
function LostMatches({ liveIds }: { liveIds: string[] | undefined }) {
  useEffect(() => {
    if (!liveIds) return;
    const life = new AbortController();
    for (const id of liveIds) noteFate(id, "unfinished");
    for (const id of tablesThatAre("unfinished")) {
      if (!liveIds.includes(id)) askFate(id, life.signal);
    }
    return () => life.abort();
  }, [me.value?.id, liveIds?.join()]);
  return (
    <>
      <News tableIds={tablesThatAre("lost")} text={say("pages.matchMayBeLost")} />
      <News tableIds={tablesThatAre("claimed")} text={say("endings.lostByClaim")} />
    </>
  );
}

function News({ tableIds, text }: { tableIds: string[]; text: string }) {
  if (!tableIds.length) return null;
  const dismiss = () => {
    for (const id of tableIds) noteFate(id, "settled");
  };
  return (
    <p class="problem" role="alert">
      {text}
      <button type="button" onClick={dismiss}>
        {say("social.dismiss")}
      </button>
    </p>
  );
}

/** The player's matches and invitations. The call stands in until the account's stream has come. */
export function Unfinished() {
  const { answer } = useQuery(
    async (signal) => {
      if (isNameless()) return undefined;
      return ask((options) => matchmaker.listLiveTables({}, options), { signal });
    },
    [me.value?.id],
  );
  const called = answer?.seatings.map((seating) => ({ seating, summons: Summons.UNSPECIFIED }));
  const live = account.value?.tables ?? called;
  // Of the positions being practised only the latest is offered, however many were left open.
  const latestPractice = live?.findLast(({ seating }) => isFromPosition(seating));
  const offered = live?.filter((each) => each === latestPractice || !isFromPosition(each.seating));
  const waiting = account.value?.invitations.filter(
    (each) => isOpen(each) && !each.rematchOf && ownSeat(each)?.joined,
  );
  return (
    <>
      <LostMatches liveIds={live?.flatMap(({ seating }) => seating?.tableId ?? [])} />
      {offered?.map(
        ({ seating, summons }) =>
          seating && (
            <a key={seating.tableId} class="unfinished" href={link("table", seating.tableId)}>
              <b>
                {isFromPosition(seating)
                  ? say("pages.returnToPractice")
                  : say("pages.returnToMatch")}
                {summons === Summons.MOVE && ` · ${say("table.yourTurn")}`}
                {summons === Summons.TAKE_SEAT && ` · ${say("social.tableHasOpened")}`}
              </b>{" "}
              <span>{termsText(seating.rules)}</span>
            </a>
          ),
      )}
      {waiting?.map(({ code, options }) => (
        <a key={code} class="unfinished" href={link("join", code)}>
          <b>{say("social.returnToInvitation")}</b> <span>{optionsText(options)}</span>
        </a>
      ))}
    </>
  );
}
