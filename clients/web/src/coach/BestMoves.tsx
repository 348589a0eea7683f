import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Advice, RankedMove } from "../gen/bura/v1/coach_pb";
import { type Move, Verb, type View } from "../gen/bura/v1/game_pb";
import { Problem } from "../parts/Problem";
import { MoveText } from "../table/MoveText";
import { laysCards, moveWith } from "../table/picking";
import { say } from "../words";
import type { AdviceProps } from "./advice";
import { CallSum } from "./CallSum";
import { isForTheScore, outlook, percent, reasonText } from "./figures";
import { useComparison } from "./why/use-comparison";
import { Why } from "./why/Why";

const MOVES_SHOWN = 3;

export function BestMoves({ view, advice: { answer, isAway }, picks }: AdviceProps) {
  if (!isAway && !view.legalMoves.length)
    return <p class="quiet">{say("advice.adviceOnYourTurn")}</p>;
  if (!answer?.moves.length) return null;
  // The key leaves all that was asked about one view behind with it.
  return <Ranking key={answer} advice={answer} {...{ view, picks }} />;
}

type Props = Pick<AdviceProps, "view" | "picks"> & { advice: Advice };

/** The best few, and whatever the picked cards make. Pressing a move picks its cards. */
function Ranking({ view, advice, picks }: Props) {
  const [asked, setAsked] = useState<RankedMove>();
  const [showsAll, setShowsAll] = useState(false);
  const id = useId();
  const { moves, call } = advice;
  const reason = moves[0]?.reason;
  const isPicked = ({ move }: RankedMove) =>
    move && laysCards(move) && moveWith(move.verb, picks.value, [move]);
  const shown = moves.filter(
    (each, rank) => showsAll || rank < MOVES_SHOWN || each === asked || isPicked(each),
  );
  return (
    <>
      {isForTheScore(reason) && <p class="for-the-score">{reasonText(reason, view)}</p>}
      <h3>{call?.atThisScore ? say("advice.sum.answers") : say("advice.bestMoves")}</h3>
      {shown.map((ranked, rank) => (
        <div key={ranked} class="ranked-row">
          <button
            type="button"
            id={`${id}-${rank}`}
            class={`ranked ${rank ? "" : "best"}`}
            onClick={() => {
              picks.value = ranked.move?.cards ?? [];
            }}
          >
            <span>
              <MoveText move={ranked.move} view={view} />{" "}
              {ranked.tie && <i class="tie">{say("advice.why.tie")}</i>}
            </span>
            <b>{chanceAfter(ranked, advice)}</b>
            {rank === 0 && !isForTheScore(reason) && <small>{reasonText(reason, view)}</small>}
          </button>
          {moves.length > 1 && (
            <button
              type="button"
              class="ask-why"
              aria-describedby={`${id}-${rank}`}
              aria-expanded={ranked === asked}
              onClick={() => setAsked(ranked === asked ? undefined : ranked)}
            >
              {rank ? say("advice.why.whyNot") : say("advice.why.why")}
            </button>
          )}
          {ranked === asked && <Answer view={view} move={ranked.move} />}
        </div>
      ))}
      {moves.length > MOVES_SHOWN && (
        <button type="button" class="all-moves" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? say("advice.fewerMoves") : say("advice.allMoves", { count: moves.length })}
        </button>
      )}
      {call && <CallSum sum={call} winChance={advice.winChance} />}
    </>
  );
}

function Answer({ view, move }: { view: View; move: Move | undefined }) {
  const { answer, error, retry } = useComparison(view, move);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    box.current?.scrollIntoView({ block: "nearest" });
  }, [answer]);
  return (
    <div ref={box} class="asked" aria-live="polite">
      <Problem {...{ error, retry }} />
      {answer && <Why comparison={answer} view={view} />}
      {!answer && !error && <p class="quiet">{say("advice.why.thinking")}</p>}
    </div>
  );
}

/** Answers to a call differ only in what they do for the match, and other moves in the hand. */
function chanceAfter(ranked: RankedMove, { call }: Advice): string {
  const match = call?.atThisScore;
  if (!match) return outlook(ranked);
  if (ranked.move?.verb === Verb.RAISE) return percent(match.counter ?? match.accept);
  return percent(ranked.move?.verb === Verb.FOLD ? match.fold : match.accept);
}
