import { Chips } from "../../cards/Card";
import { arranged, codeOf, type Face, holds } from "../../cards/cards";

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
          disabled={!holds(offered, card)}
          aria-pressed={holds(picked, card)}
          onClick={() => onTap(card)}
        >
          <Chips cards={[card]} />
        </button>
      ))}
    </fieldset>
  );
}
