import { lossText, reasonText } from "../../coach/figures";
import { Why } from "../../coach/why/Why";
import { type Decision, Label } from "../../gen/bura/v1/coach_pb";
import type { Comparison } from "../../gen/bura/v1/comparison_pb";
import { type Move, Verb, type View } from "../../gen/bura/v1/game_pb";
import { MoveText } from "../../table/MoveText";
import { isSameMove } from "../../table/picking";
import { say, sayEnum, sayRich } from "../../words";
import { type Fault, faultsOf } from "./verdicts";

/** What was wrong with a reviewed move. Where only its call was, the card has its due too. */
export function Faults({ decision }: { decision: Decision }) {
  const { view, move, card, call } = decision;
  if (!view || !move) return null;
  return (
    <>
      {faultsOf(decision).map((fault) => (
        <FaultText
          key={fault.of}
          {...{ fault, view, move }}
          comparison={fault.verdict.comparison}
        />
      ))}
      {call && card && !card.label && (
        <p class="fault sound">
          {isSameMove(card.best, move)
            ? say("trainer.faults.rightCard")
            : sayRich("trainer.faults.goodCard", {
                move: <MoveText move={card.best} view={view} />,
              })}
        </p>
      )}
    </>
  );
}

export function FaultName({ fault: { of, verdict } }: { fault: Fault }) {
  const label = sayEnum("advice.labels", Label, verdict.label);
  return (
    <b class={`label-${verdict.label}`}>{of ? say(`trainer.faults.of.${of}`, { label }) : label}</b>
  );
}

interface Props {
  fault: Fault;
  view: View;
  /** What was played. */
  move: Move;
  comparison: Comparison | undefined;
}

/** One verdict: its label, what it cost and of what, the better move, and why. */
export function FaultText({ fault, view, move, comparison }: Props) {
  const { best, cost, reason, impossibleDeclaration } = fault.verdict;
  const isWrongRaise = move.verb === Verb.RAISE && !view.callUnanswered;
  // In a lost hand every move ties, even a declaration that cannot be right.
  const why = comparison?.tie ? undefined : comparison;
  return (
    <div class="fault">
      <p class="fault-head">
        <FaultName fault={fault} />{" "}
        <span>
          {impossibleDeclaration ? say("trainer.faults.impossible") : cost && lossText(cost)}
        </span>
      </p>
      {(isWrongRaise || !why) && (
        <p>
          {sayRich(isWrongRaise ? "trainer.faults.noRaise" : "advice.bestMoveIs", {
            move: <MoveText move={best} view={view} />,
          })}
        </p>
      )}
      {why ? <Why comparison={why} view={view} /> : <small>{reasonText(reason, view)}</small>}
    </div>
  );
}
