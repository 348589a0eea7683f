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
