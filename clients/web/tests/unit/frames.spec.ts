import { create } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import { codeOf, facesOf } from "../../src/cards/cards";
import { BuraKind, HandEnd, Verb, ViewSchema } from "../../src/gen/bura/v1/game_pb";
import { EventSchema } from "../../src/gen/bura/v1/table_pb";
import { framesOf } from "../../src/table/frames";

const BEFORE = create(ViewSchema, { cards: facesOf("AH KD JC"), handSizes: [3, 2] });

test("a lead is one frame", () => {
  const move = { verb: Verb.LEAD, cards: facesOf("AH") };
  const event = create(EventSchema, { kind: { case: "moveMade", value: { move } } });
  const view = create(ViewSchema, { trick: { plays: [move] } });
  expect(framesOf(event, view, BEFORE)).toMatchObject([{ moment: "play", view, move }]);
});

test("a finished trick is shown and gathered before the draw, and offers no move", () => {
  const move = { verb: Verb.BEAT, cards: facesOf("AH") };
  const finishedTrick = { plays: [{ seat: 1, verb: Verb.LEAD, cards: facesOf("JH") }, move] };
  const draws = [
    { seat: 0, count: 1, cards: facesOf("QS") },
    { seat: 1, count: 1 },
  ];
  const value = { move, finishedTrick, draws };
  const event = create(EventSchema, { kind: { case: "moveMade", value } });
  const legalMoves = [{ verb: Verb.RAISE }];
  const view = create(ViewSchema, { cards: facesOf("KD JC QS"), handSizes: [3, 3], legalMoves });

  const frames = framesOf(event, view, BEFORE);
  expect(
    frames.map(({ moment, view }) => [
      moment,
      view.cards.map(codeOf).join(" "),
      view.handSizes,
      view.legalMoves.length,
    ]),
  ).toEqual([
    ["taken", "KD JC", [2, 2], 0],
    ["gathering", "KD JC", [2, 2], 0],
    ["play", "KD JC QS", [3, 3], 1],
  ]);
  // Each cause is listed among the moves, so there must be only one.
  expect(frames.map(({ cause }) => cause)).toEqual([event, undefined, undefined]);
});

test("a molodka lies on the table under its own name before the hand's result", () => {
  const move = { verb: Verb.BURA, cards: facesOf("KH QH JH") };
  const event = create(EventSchema, { kind: { case: "moveMade", value: { move } } });
  const view = create(ViewSchema, {
    trick: { plays: [move] },
    buraKind: BuraKind.MOLODKA,
    handResult: { end: HandEnd.BURA },
  });
  const frames = framesOf(event, view, BEFORE);
  expect(frames.map(({ moment }) => moment)).toEqual(["taken", "gathering", "result"]);
  expect(frames[0]).toMatchObject({ trick: view.trick, view: { buraKind: BuraKind.MOLODKA } });
  expect(frames[0]?.view.handResult).toBeUndefined();
});
