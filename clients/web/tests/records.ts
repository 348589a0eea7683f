const RANKS = ["A", "10", "K", "Q", "J", "9", "8", "7", "6"];

/** One unfinished hand, with the moves' first seat to lead, or seat 0. The cards that are not named make the
 * stock, spades first. */
export function recordOf(hands: string[], trump: string, moves: string) {
  const cards = hands.map((hand) => hand.split(" "));
  const isThreeCard = cards[0]?.length === 3;
  const variant = isThreeCard ? "three-card" : hands.length > 2 ? "two-vs-two" : "five-card";
  const ranks = isThreeCard ? RANKS.slice(0, 5) : RANKS;
  const deck = [..."SHDC"].flatMap((suit) => ranks.map((rank) => rank + suit));
  const named = [...cards.flat(), trump];
  const stock = [...deck.filter((card) => !named.includes(card)), trump];
  return {
    variant,
    hands: [{ leader: Number(moves[0] ?? 0), cards, stock, moves: moves ? moves.split("; ") : [] }],
  };
}

/** Seat 0 is to lead, with A♣ J♣ 7♣ 6♣ against 6♥ 6♦ K♣ 9♣. Only all four together win. */
export const PROVED_ENDING = recordOf(
  ["8D 9S 9H 10C 8C", "QD QC 8H AH 9D"],
  "6D",
  [
    "0 lead 10C 8C; 1 beat QD 9D",
    "1 lead AS KS; 0 beat 10S 8D",
    "0 lead QS JS 9S 7S; 1 throw 8S 6S 8H QC",
    "0 lead 10H QH 9H 7H; 1 beat AH KH JH 10D",
    "1 lead KD 7D; 0 beat AD JD",
  ].join("; "),
);
