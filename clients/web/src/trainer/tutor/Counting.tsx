import { useState } from "preact/hooks";
import { Chips } from "../../cards/Card";
import { POINTS } from "../../cards/cards";
import type { View } from "../../gen/bura/v1/game_pb";
import { Form } from "../../parts/controls";
import { Side } from "../../table/Side";
import { sidesOf } from "../../table/seating";
import { say } from "../../words";
import type { TutorProps } from "./Tutor";

interface Asked {
  view: View;
  /** By side. Empty if the question was passed over, or its answer has been read. */
  guesses: Map<number, number>;
}

function focusButton(button: HTMLButtonElement | null): void {
  button?.focus({ preventScroll: true });
}

function scoringCards(view: View, side: number) {
  return view.tricks
    .filter((trick) => trick.winningSeat % 2 === side)
    .flatMap((trick) => trick.plays.flatMap((play) => play.cards))
    .filter(({ rank }) => POINTS[rank]);
}

function focusOnArrival(field: HTMLInputElement | null): void {
  if (!document.activeElement?.closest("form")) field?.focus({ preventScroll: true });
}

/** On the player's turn, asks for the points of each pile that has grown since it last asked. */
export function Counting({ live, table, view }: TutorProps) {
  const [asked, setAsked] = useState<Asked>();
  const [tally, setTally] = useState({ right: 0, all: 0 });
  const before = asked?.view.handNumber === view.handNumber ? asked.view : undefined;
  const sizeOf = (at: View | undefined, side: number) => at?.piles[side]?.size ?? 0;
  const grown = sidesOf(view).filter((side) => sizeOf(view, side) > sizeOf(before, side));
  const pointsOf = (side: number) => view.piles[side]?.seenPoints ?? 0;
  const close = () => setAsked({ view, guesses: new Map() });

  function check(field: (name: string) => string) {
    const guesses = new Map(grown.map((side) => [side, Number(field(String(side)))]));
    const right = grown.filter((side) => guesses.get(side) === pointsOf(side)).length;
    setTally({ right: tally.right + right, all: tally.all + grown.length });
    setAsked({ view, guesses });
  }

  if (!live.legalMoves.value.length) return null;
  if (asked?.view === view && asked.guesses.size) {
    return (
      <section class="tutor" role="alert" aria-label={say("advice.coach")}>
        {[...asked.guesses].map(([side, guess]) => (
          <p key={side} class={guess === pointsOf(side) ? "right" : "wrong"}>
            <Side {...{ table, view, side }} />:{" "}
            <b>
              {guess === pointsOf(side)
                ? say("trainer.counting.right", { points: guess })
                : say("trainer.counting.wrong", { points: pointsOf(side), guess })}
            </b>{" "}
            {guess !== pointsOf(side) && <Chips cards={scoringCards(view, side)} />}
          </p>
        ))}
        <div class="row spread">
          <small>{say("trainer.counting.tally", { right: tally.right, all: tally.all })}</small>
          <button type="button" ref={focusButton} onClick={close}>
            {say("table.playOn")}
          </button>
        </div>
      </section>
    );
  }
  if (!grown.length) return null;
  return (
    <Form class="tutor" data-takes-keys onSend={check}>
      <p role="status">
        {grown.some((side) => view.piles[side]?.unseenCount)
          ? say("trainer.counting.askSeen")
          : say("trainer.counting.ask")}
      </p>
      <div class="counts">
        {grown.map((side, index) => (
          <label key={side} class="field">
            <span>
              <Side {...{ table, view, side }} />
            </span>
            <input
              ref={index ? undefined : focusOnArrival}
              name={String(side)}
              type="number"
              inputMode="numeric"
              min={0}
              max={120}
              required
            />
          </label>
        ))}
      </div>
      <div class="row filling">
        <button type="submit" class="primary">
          {say("trainer.counting.check")}
        </button>
        <button type="button" onClick={close}>
          {say("trainer.counting.skip")}
        </button>
      </div>
    </Form>
  );
}
