const DECK = [..."SHDC"].flatMap((suit) => ["A", "10", "K", "Q", "J"].map((rank) => rank + suit));

/** One unfinished hand. The cards that are not named make the stock, spades first. */
export function threeCardRecord(hands: string[], trump: string, leader: number, moves: string[]) {
  const cards = hands.map((hand) => hand.split(" "));
  const named = [...cards.flat(), trump];
  const stock = [...DECK.filter((card) => !named.includes(card)), trump];
  return { variant: "three-card", hands: [{ leader, cards, stock, moves }] };
}
