import { SuitMark } from "../../cards/Card";
import { arranged, codeOf, type Face, holds, isRed, RANK_LETTERS, spoken } from "../../cards/cards";

interface Props {
  label: string;
  /** Every card has its place, whether or not it is `offered`. */
  deck: Face[];
  offered: Face[];
  picked: Face[];
  onTap(card: Face): void;
}

/** The deck laid out by suit, to tap cards in. */
export function CardGrid({ label, deck, offered, picked, onTap }: Props) {
  return (
    <fieldset class="card-grid" aria-label={label} style={{ "--ranks": deck.length / 4 }}>
      {arranged(deck).map((card) => (
        <button
          key={codeOf(card)}
          type="button"
          class={isRed(card.suit) ? "red" : "black"}
          disabled={!holds(offered, card)}
          aria-label={spoken(card)}
          aria-pressed={holds(picked, card)}
          onClick={() => onTap(card)}
        >
          {RANK_LETTERS[card.rank]}
          <SuitMark suit={card.suit} />
        </button>
      ))}
    </fieldset>
  );
}
