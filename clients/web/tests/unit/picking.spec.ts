import { create } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import { codeOf, type Face, facesOf } from "../../src/cards/cards";
import { MoveSchema, Verb } from "../../src/gen/bura/v1/game_pb";
import { canAddTo, moveWith, pickedOf, toggled } from "../../src/table/picking";

const moves = (verb: Verb, ...plays: string[]) =>
  plays.map((cards) => create(MoveSchema, { verb, cards: facesOf(cards) }));
const written = (cards: Face[]) => cards.map(codeOf).join(" ");

const RAISE = create(MoveSchema, { verb: Verb.RAISE });
const LEADS = [...moves(Verb.LEAD, "AH", "10H", "JD", "AH 10H"), RAISE];
const ANSWERS = [...moves(Verb.BEAT, "AH 10H"), ...moves(Verb.THROW, "AH 10H", "AH JD", "10H JD")];

for (const [what, legal, taps, picked] of [
  ["cards of one suit are picked together", LEADS, "AH 10H", "AH 10H"],
  ["a second tap puts a card back", LEADS, "AH 10H AH", "10H"],
  ["a card of another suit replaces a lead", LEADS, "AH 10H JD", "JD"],
  ["one card too many replaces the oldest", ANSWERS, "AH 10H JD", "10H JD"],
  ["any cards may be picked while none can be laid", [RAISE], "AH JD 10H", "AH JD 10H"],
] as const) {
  test(what, () => {
    const tap = (picks: Face[], card: Face) => toggled(picks, card, [...legal]);
    expect(written(facesOf(taps).reduce(tap, []))).toBe(picked);
  });
}

test("cards that must be laid are picked already", () => {
  const last = [...moves(Verb.BEAT, "AH 10H"), ...moves(Verb.THROW, "10H AH"), RAISE];
  expect(written(pickedOf(facesOf("AH 10H"), [], last))).toBe("AH 10H");
  expect(pickedOf(facesOf("AH 10H JD"), [], ANSWERS)).toEqual([]);
});

test("a card that has left the hand is no longer picked", () => {
  expect(written(pickedOf(facesOf("AH 10H JD"), facesOf("KS JD"), LEADS))).toBe("JD");
});

test("a move needs exactly its cards, in any order, and a call needs none", () => {
  expect(moveWith(Verb.BEAT, facesOf("10H AH"), ANSWERS)).toBe(ANSWERS[0]);
  expect(moveWith(Verb.BEAT, facesOf("AH"), ANSWERS)).toBeUndefined();
  expect(moveWith(Verb.BEAT, facesOf("AH JD"), ANSWERS)).toBeUndefined();
  expect(moveWith(Verb.RAISE, facesOf("JD"), LEADS)).toBe(RAISE);
});

test("a lead can grow only while its suit lasts", () => {
  const canGrow = (cards: string) => canAddTo(facesOf(cards), LEADS);
  expect(["AH", "AH 10H", "JD"].map(canGrow)).toEqual([true, false, false]);
});
