import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { expect, test } from "@playwright/test";
import { HandEnd, Verb, ViewSchema } from "../../src/gen/bura/v1/game_pb";
import { EventSchema, MoveOrigin } from "../../src/gen/bura/v1/table_pb";
import { type Line, linesOfEvent, linesOfView, sinceLastTrick } from "../../src/table/history";

type ViewFields = Exclude<MessageInitShape<typeof ViewSchema>, { $typeName: string }>;

const linesOf = (fields: ViewFields) =>
  linesOfView(create(ViewSchema, { handNumber: 1, handSizes: [3, 3], stake: 1, ...fields }));

const written = (lines: Line[]) =>
  lines.map((line) =>
    line.kind === "move" ? `${line.move.seat} ${Verb[line.move.verb].toLowerCase()}` : line.kind,
  );

const LEAD = { seat: 0, verb: Verb.LEAD };
const TRICK = { plays: [LEAD, { seat: 1, verb: Verb.THROW }], winningSeat: 0 };
const TAKEN = ["0 lead", "1 throw", "taken"];

test("nothing is listed before the first deal", () => {
  expect(linesOf({ handNumber: 0 })).toEqual([]);
});

test("the Crawford hand is marked at each of its ten tricks, and the next hand is not", () => {
  for (let count = 0; count < 10; count++) {
    const lines = linesOf({ handNumber: 4, crawfordHand: true, tricks: Array(count).fill(TRICK) });
    expect(lines[0]).toMatchObject({ kind: "deal", hand: 4, isCrawford: true });
    expect(written(lines)).toEqual(["deal", ...Array(count).fill(TAKEN).flat()]);
  }
  expect(linesOf({ handNumber: 5 })).toMatchObject([{ hand: 5, isCrawford: false }]);
});

const CALLED = {
  tricks: [TRICK],
  trick: { plays: [LEAD] },
  calls: [
    { seat: 1, stake: 2, tricksBefore: 1, playsBefore: 1 },
    { seat: 0, stake: 3, tricksBefore: 1, playsBefore: 1 },
  ],
};

for (const [what, fields, ending] of [
  ["a call that waits has no answer", { stake: 2 }, []],
  ["the other seat accepts a call", { stake: 3 }, ["1 accept"]],
  ["in pairs, nobody is named for accepting", { stake: 3, handSizes: [5, 5, 5, 5] }, ["accepted"]],
  ["a fold ends in the result", { stake: 2, handResult: { end: HandEnd.FOLD } }, ["result"]],
] satisfies [string, ViewFields, string[]][]) {
  test(what, () => {
    const calls = ["deal", ...TAKEN, "0 lead", "1 raise", "0 raise"];
    expect(written(linesOf({ ...CALLED, ...fields }))).toEqual([...calls, ...ending]);
  });
}

test("a hand's last move lists its trick and its result, and says if it was forced", () => {
  const linesBy = (origin: MoveOrigin) => {
    const value = { move: TRICK.plays[1], finishedTrick: TRICK, origin };
    const view = { handResult: { end: HandEnd.POINTS } };
    return linesOfEvent(create(EventSchema, { kind: { case: "moveMade", value }, view }));
  };
  expect(written(linesBy(MoveOrigin.PLAYER))).toEqual(["1 throw", "taken", "result"]);
  expect(linesBy(MoveOrigin.PLAYER)[0]).toMatchObject({ isForced: false });
  expect(linesBy(MoveOrigin.TIMEOUT)[0]).toMatchObject({ isForced: true });
});

test("a player who counts may look back only as far as the last trick", () => {
  const lines = linesOf({ tricks: [TRICK, TRICK, TRICK], trick: { plays: [LEAD] } });
  expect(written(sinceLastTrick(lines))).toEqual([...TAKEN, "0 lead"]);
});
