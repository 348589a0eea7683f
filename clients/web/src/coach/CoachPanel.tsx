import type { Signal } from "@preact/signals";
import type { Face } from "../cards/cards";
import type { Advice, PointsCount, RankedMove } from "../gen/bura/v1/coach_pb";
import { Verb, type View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { prefer, preferences } from "../preferences";
import { MoveText } from "../table/MoveText";
import { Side } from "../table/Side";
import { sidesOf } from "../table/seating";
import { words } from "../words";
import type { useAdvice } from "./advice";
import { CallSum } from "./CallSum";
import { doubt, outlook, percent, reasonText } from "./figures";

const MOVES_SHOWN = 3;

interface Props {
  table: Table;
  view: View;
  advice: ReturnType<typeof useAdvice>;
  picks: Signal<Face[]>;
}

export function CoachPanel({ table, view, advice: { answer, latest, isAway }, picks }: Props) {
  const w = words.value;
  const isShown = preferences.value.coach;
  // The last figures stay while the next are worked out, so that the panel does not flicker.
  const figures = isShown && !isAway ? (answer ?? latest) : undefined;
  const best = isShown ? answer?.moves[0] : undefined;
  return (
    <section class={`panel coach ${isShown ? "open" : ""}`} aria-label={w.coach}>
      <header>
        <h2>{w.coach}</h2>
        <p class={`headline ${answer ? "" : "stale"}`} aria-hidden="true">
          {figures && <b>{outlook(figures)}</b>} <MoveText move={best?.move} view={view} />
        </p>
        <button type="button" aria-expanded={isShown} onClick={() => prefer({ coach: !isShown })}>
          {isShown ? w.hide : w.show}
        </button>
      </header>
      {isShown && isAway && <p class="quiet">{w.coachAway}</p>}
      {figures && (
        <div class={answer ? "" : "stale"}>
          <Chances advice={figures} />
          <Counts {...{ table, view }} counts={figures.counts} />
        </div>
      )}
      {isShown && !isAway && !view.legalMoves.length && <p class="quiet">{w.adviceOnYourTurn}</p>}
      {best && <h3>{answer?.call?.atThisScore ? w.sum.answers : w.bestMove}</h3>}
      {best &&
        answer?.moves.slice(0, MOVES_SHOWN).map((ranked) => (
          <button
            key={ranked}
            type="button"
            class={`ranked ${ranked === best ? "best" : ""}`}
            onClick={() => {
              picks.value = ranked.move?.cards ?? [];
            }}
          >
            <MoveText move={ranked.move} view={view} />
            <b>{chanceAfter(ranked, answer)}</b>
            {ranked === best && <small>{reasonText(ranked.reason, view)}</small>}
          </button>
        ))}
      {isShown && answer?.call && <CallSum sum={answer.call} winChance={answer.winChance} />}
    </section>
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
  const w = words.value;
  return (
    <>
      <p class="figure">
        <span>{w.handChance}</span> <b class="large">{outlook(advice)}</b>
      </p>
      <div class="gauge" style={{ "--share": `${advice.winChance * 100}%` }} />
      <small class="doubt">{doubt(advice)}</small>
      <p class="figure">
        <span>{w.matchChance}</span> <b>{percent(advice.matchChance)}</b>
      </p>
    </>
  );
}

function Counts({ table, view, counts }: { table: Table; view: View; counts: PointsCount[] }) {
  const w = words.value;
  return (
    <>
      <h3>{w.pointsTaken}</h3>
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
                {w.seen(count.seen)}
                {count.chanceOf31 !== undefined && ` · 31+: ${percent(count.chanceOf31)}`}
              </small>
            )}
            <b>{count.exact ? count.seen : `≈ ${Math.round(count.expected)}`}</b>
          </p>
        );
      })}
    </>
  );
}
