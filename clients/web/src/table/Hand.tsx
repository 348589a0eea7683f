import { useRef } from "preact/hooks";
import { CardFace } from "../cards/Card";
import { codeOf, type Face, holds, spoken } from "../cards/cards";
import type { Suit } from "../gen/bura/v1/game_pb";
import { dragUpwards } from "../input/dragging";
import { say } from "../words";

interface Props {
  cards: Face[];
  picked: Face[];
  advised: Face[];
  trump: Suit | undefined;
  onToggle(card: Face): void;
  onDrop(card: Face): void;
}

export function focusCard(step: 1 | -1): void {
  const cards = [...document.querySelectorAll<HTMLElement>(".hand button")];
  const now = cards.indexOf(document.activeElement as HTMLElement);
  cards.at(now < 0 ? Math.min(step, 0) : (now + step) % cards.length)?.focus();
}

export function Hand({ cards, picked, advised, trump, onToggle, onDrop }: Props) {
  // The game may move on in mid-drag, and the drop is judged by the table as it then is.
  const latest = useRef(onDrop);
  latest.current = onDrop;
  return (
    <section class="hand" aria-label={say("table.yourCards")}>
      {cards.map((card, index) => (
        <button
          key={codeOf(card)}
          type="button"
          class={holds(advised, card) ? "advised" : ""}
          style={{ "--offset": index - (cards.length - 1) / 2 }}
          aria-pressed={holds(picked, card)}
          aria-label={
            card.suit === trump ? say("table.trumpInHand", { card: spoken(card) }) : spoken(card)
          }
          aria-keyshortcuts={String(index + 1)}
          onClick={() => onToggle(card)}
          onPointerDown={(event) => dragUpwards(event, () => latest.current(card))}
        >
          <CardFace card={card} />
        </button>
      ))}
    </section>
  );
}
