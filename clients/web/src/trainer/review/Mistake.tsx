import { CardFace } from "../../cards/Card";
import { arranged, codeOf, type Face, holds } from "../../cards/cards";
import type { Decision } from "../../gen/bura/v1/coach_pb";
import { MoveText } from "../../table/MoveText";
import { shoutedCall } from "../../table/move-words";
import { Stock } from "../../table/Stock";
import { sidesOf } from "../../table/seating";
import { Trick } from "../../table/Trick";
import { say, sayRich } from "../../words";
import { Faults } from "./Faults";
import { keyOf } from "./use-review";

/** The table as its player saw it, with what was played and what was better. */
export function Mistake({ decision }: { decision: Decision }) {
  const { view, move, best } = decision;
  if (!view) return null;
  const call = view.callUnanswered && shoutedCall(view.calls.at(-1)?.stake ?? 0);
  const pair = (value: (side: number) => number | undefined) =>
    sidesOf(view).map(value).join("\u00a0:\u00a0");
  const marksOf = (card: Face) =>
    `${holds(best?.cards ?? [], card) ? "advised" : ""} ${holds(move?.cards ?? [], card) ? "played" : ""}`;
  return (
    <div class="mistake">
      <div class="position">
        <Stock view={view} />
        <Trick view={view} trick={view.trick} moment="play" seats={view.handSizes.length} />
        {call && <p class="bubble shout">{call}</p>}
        <div class="fan">
          {arranged(view.cards, view.trumpCard?.suit).map((card) => (
            <span key={codeOf(card)} class={marksOf(card)}>
              <CardFace card={card} />
            </span>
          ))}
        </div>
      </div>
      <div aria-live="polite">
        <p class="quiet">
          {say("table.handNumber", { number: decision.hand })} · {say("table.score")}{" "}
          {pair((side) => view.score[side])} · {say("table.stake")} ×{view.stake}
          {view.crawfordHand && ` · ${say("house.crawfordHand")}`} · {say("advice.pointsSeen")}{" "}
          {pair((side) => view.piles[side]?.seenPoints)}
        </p>
        <p class="played-move">
          {sayRich("advice.playedMove", { move: <MoveText move={move} view={view} /> })}
        </p>
        <Faults key={keyOf(decision)} decision={decision} />
      </div>
    </div>
  );
}
