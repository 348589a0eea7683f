import { Chips } from "../../cards/Card";
import { facesOf } from "../../cards/cards";

const SUITS: Record<string, string> = { "♠": "S", "♥": "H", "♦": "D", "♣": "C" };

/** The server's plain text, with each "10♥" in it drawn as a card. */
export function CardText({ text }: { text: string }) {
  return (
    <>
      {text
        .split(/((?:10|[6-9JQKA])[♠♥♦♣])/)
        .map((part, index) =>
          index % 2 ? (
            <Chips key={index} cards={facesOf(part.slice(0, -1) + SUITS[part.slice(-1)])} />
          ) : (
            part
          ),
        )}
    </>
  );
}
