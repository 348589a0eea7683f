import { expect, test } from "@playwright/test";
import { en as trainer } from "../src/trainer/words/en";
import { words as en } from "../src/words/en";
import { words as ka } from "../src/words/ka";

test("one of a thing is not named in the plural", () => {
  const counted = [
    ...[en.tallies.inaccuracies, en.tallies.mistakes, en.tallies.blunders].map(
      (name) => (count: number) => `${count} ${name(count)}`,
    ),
    (count: number) => en.timeLeft(count, 0),
    (count: number) => trainer.progress.basis(count, count),
    en.cardCount,
    en.beatOrThrow,
    en.pickMore,
    en.putBack,
    trainer.progress.decisions,
    trainer.realCards.tapHand,
    trainer.realCards.tapDrawn,
  ];
  for (const text of counted) {
    expect(text(1)).not.toMatch(/\b1 (more )?\w+s\b/);
    expect(text(2)).toMatch(/\b2 (more )?\w+s\b/);
  }
});

test("the rules say that aces and tens hold 84 of the 120 points", () => {
  expect(en.how.cards.text[0]).toContain("120 points, 84 of them in the aces and tens");
  expect(ka.how.cards.text[0]).toContain("120 ქულაა და მათგან 84 ტუზებსა და ათიანებზე");
});
