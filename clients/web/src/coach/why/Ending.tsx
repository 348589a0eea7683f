/** A proved ending: the opponent's cards, and best play after each move, a move at a time. */

import { useState } from "preact/hooks";
import { CardFace, Chips } from "../../cards/Card";
import { arranged, codeOf, type Face } from "../../cards/cards";
import type {
  Comparison,
  Line,
  LinePosition,
  Ending as Proved,
} from "../../gen/bura/v1/comparison_pb";
import { HandEnd, type View } from "../../gen/bura/v1/game_pb";
import { MoveText } from "../../table/MoveText";
import { handEndText, verbName } from "../../table/move-words";
import { say, sayRich } from "../../words";

interface Props {
  comparison: Comparison;
  ending: Proved;
  view: View;
}

export function Ending({ comparison, ending, view }: Props) {
  const [shown, setShown] = useState({ index: 0, step: 0 });
  const lines = [
    { move: comparison.better, line: ending.better },
    { move: comparison.worse, line: ending.worse },
  ].filter(({ line }) => line);
  const line = lines[shown.index]?.line;
  const position = line?.positions[shown.step];
  const theirs = position?.opponentCards ?? ending.opponentCards;
  const inStock = shown.step ? 0 : ending.inStock;
  const last = (line?.positions.length ?? 1) - 1;
  const stepBy = (by: number) => setShown({ ...shown, step: shown.step + by });
  return (
    <fieldset class="ending" aria-label={say("advice.ending.title")} aria-live="off">
      {lines.length > 0 && (
        <div class="lines">
          {lines.map(({ move }, index) => (
            <button
              key={index}
              type="button"
              aria-pressed={index === shown.index}
              onClick={() => setShown({ index, step: 1 })}
            >
              <MoveText {...{ move, view }} />
            </button>
          ))}
        </div>
      )}
      <div class="layout">
        <small>
          {inStock ? say("advice.ending.allBut", { count: inStock }) : say("advice.ending.theirs")}
        </small>
        <Held cards={theirs} view={view} whose="theirs" />
        {position && (
          <>
            <Laid {...{ position, view }} />
            <Held cards={position.cards} view={view} whose="ours" />
            <Points {...{ position, view }} />
          </>
        )}
      </div>
      {line && (
        <div class="steps">
          <button
            type="button"
            aria-label={say("advice.ending.back")}
            disabled={!shown.step}
            onClick={() => stepBy(-1)}
          >
            ←
          </button>
          <p aria-live="polite">
            {shown.step
              ? say("advice.ending.step", { step: shown.step, all: last })
              : say("advice.ending.start")}{" "}
            {shown.step === last && <Result {...{ line, view }} />}
          </p>
          <button
            type="button"
            class="primary"
            aria-label={say("advice.ending.forward")}
            disabled={shown.step === last}
            onClick={() => stepBy(1)}
          >
            →
          </button>
        </div>
      )}
    </fieldset>
  );
}

function Held({ cards, view, whose }: { cards: Face[]; view: View; whose: "ours" | "theirs" }) {
  return (
    <div class={`held-open ${whose}`}>
      {arranged(cards, view.trumpCard?.suit).map((card) => (
        <CardFace key={codeOf(card)} card={card} />
      ))}
    </div>
  );
}

interface Moment {
  position: LinePosition;
  view: View;
}

function Laid({ position: { trick, trickTaken }, view }: Moment) {
  const plays = trick?.plays ?? [];
  const taking = trickTaken && plays.findLast(({ seat }) => seat === trick?.winningSeat);
  return (
    <div class="plays">
      {plays.map((play) => (
        <p key={play}>
          {sayRich(play.seat === view.seat ? "advice.ending.you" : "advice.ending.they", {
            move: verbName(play.verb, view),
          })}{" "}
          <Chips cards={play.cards} /> {play === taking && <b>{say("game.takes")}</b>}
        </p>
      ))}
    </div>
  );
}

function Points({ position: { points }, view }: Moment) {
  const seat = view.seat ?? 0;
  return (
    <small class="points">
      <span>
        {say("table.trump")} <Chips cards={view.trumpCard ? [view.trumpCard] : []} />
      </span>
      <span>
        {say("advice.pointsTaken")}{" "}
        <b>
          {points[seat]} : {points[1 - seat]}
        </b>
      </span>
    </small>
  );
}

function Result({ line: { result }, view }: { line: Line; view: View }) {
  if (result?.winningSide === undefined) return <b>{handEndText(HandEnd.DRAW, view)}</b>;
  return <b>{say(`table.handOutcomes.${result.winningSide === view.seat ? "won" : "lost"}`)}</b>;
}
