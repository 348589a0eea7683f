import { CardFace } from "../cards/Card";
import { codeOf, type Face, holds, spoken } from "../cards/cards";
import type { Suit } from "../gen/bura/v1/game_pb";
import { say } from "../words";

interface Props {
  cards: Face[];
  picked: Face[];
  advised: Face[];
  trump: Suit | undefined;
  onToggle(card: Face): void;
}

export function Hand({ cards, picked, advised, trump, onToggle }: Props) {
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
        >
          <CardFace card={card} />
        </button>
      ))}
    </section>
  );
}
