import type { Signal } from "@preact/signals";
import type { Face } from "../cards/cards";
import type { Advice, PointsCount, RankedMove } from "../gen/bura/v1/coach_pb";
import { Verb, type View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { MoveText } from "../table/MoveText";
import { Side } from "../table/Side";
import { sidesOf } from "../table/seating";
import { say } from "../words";
import type { useAdvice } from "./advice";
import { CallSum } from "./CallSum";
import { doubt, outlook, percent, reasonText } from "./figures";

const MOVES_SHOWN = 3;

export interface AdviceProps {
  table: Table;
  view: View;
  advice: ReturnType<typeof useAdvice>;
  picks: Signal<Face[]>;
}

/** The chances and the points taken. The last stay while the next are worked out. */
export function Figures({ table, view, advice: { answer, latest, isAway } }: AdviceProps) {
  const figures = answer ?? latest;
  if (isAway) return <p class="quiet">{say("advice.coachAway")}</p>;
  if (!figures) return null;
  return (
    <div class={answer ? "" : "stale"}>
      <Chances advice={figures} />
      <Counts {...{ table, view }} counts={figures.counts} />
    </div>
  );
}

/** Pressing a move picks its cards. */
export function BestMoves({ view, advice: { answer, isAway }, picks }: AdviceProps) {
  if (!isAway && !view.legalMoves.length)
    return <p class="quiet">{say("advice.adviceOnYourTurn")}</p>;
  if (!answer?.moves.length) return null;
  return (
    <>
      <h3>{answer.call?.atThisScore ? say("advice.sum.answers") : say("advice.bestMove")}</h3>
      {answer.moves.slice(0, MOVES_SHOWN).map((ranked, rank) => (
        <button
          key={ranked}
          type="button"
          class={`ranked ${rank ? "" : "best"}`}
          onClick={() => {
            picks.value = ranked.move?.cards ?? [];
          }}
        >
          <MoveText move={ranked.move} view={view} />
          <b>{chanceAfter(ranked, answer)}</b>
          {rank === 0 && <small>{reasonText(ranked.reason, view)}</small>}
        </button>
      ))}
      {answer.call && <CallSum sum={answer.call} winChance={answer.winChance} />}
    </>
  );
}

/** Answers to a call differ only in what they do for the match, and other moves in the hand. */
function chanceAfter(ranked: RankedMove, { call }: Advice): string {
  const match = call?.atThisScore;
  if (!match) return outlook(ranked);
  if (ranked.move?.verb === Verb.RAISE) return percent(match.counter ?? match.accept);
  return percent(ranked.move?.verb === Verb.FOLD ? match.fold : match.accept);
}

function Chances({ advice }: { advice: Advice }) {
  return (
    <>
      <p class="figure">
        <span>{say("advice.handChance")}</span> <b class="large">{outlook(advice)}</b>
      </p>
      <div class="gauge" style={{ "--share": `${advice.winChance * 100}%` }} />
      <small class="doubt">{doubt(advice)}</small>
      <p class="figure">
        <span>{say("advice.matchChance")}</span> <b>{percent(advice.matchChance)}</b>
      </p>
    </>
  );
}

function Counts({ table, view, counts }: { table: Table; view: View; counts: PointsCount[] }) {
  return (
    <>
      <h3>{say("advice.pointsTaken")}</h3>
      {sidesOf(view).map((side) => {
        const count = counts[side];
        if (!count) return null;
        return (
          <p key={side} class="figure">
            <span>
              <Side {...{ table, view, side }} />
            </span>
            {!count.exact && (
              <small>
                {say("advice.seen", { points: count.seen })}
                {count.chanceOf31 !== undefined &&
                  ` · ${say("advice.chanceOf31", { chance: percent(count.chanceOf31) })}`}
              </small>
            )}
            <b>{count.exact ? count.seen : `≈ ${Math.round(count.expected)}`}</b>
          </p>
        );
      })}
    </>
  );
}
