import { Chips } from "./Card";
import { facesOf } from "./cards";

const SUITS: Record<string, string> = { "♠": "S", "♥": "H", "♦": "D", "♣": "C" };
/** With any punctuation that touches it, which must not be left alone on a line. */
const CARD = /(\p{P}*(?:10|[6-9JQKA])[♠♥♦♣]\p{P}*)/u;

/** The server's plain text, with each "10♥" in it drawn as a card. */
export function CardText({ text }: { text: string }) {
  return (
    <>
      {text.split(CARD).map((part, index) => {
        if (index % 2 === 0) return part;
        const [before, rank, suit = "", after] = part.split(/(\w+)([♠♥♦♣])/);
        return (
          <span key={index} class="unbroken">
            {before}
            <Chips cards={facesOf(`${rank}${SUITS[suit]}`)} />
            {after}
          </span>
        );
      })}
    </>
  );
}
