/** What has happened, as lines to list. They hold facts, so a change of language redraws them. */

import type { Face } from "../cards/cards";
import { type BuraKind, type SeenMove, Verb, type View } from "../gen/bura/v1/game_pb";
import { type Event, MoveOrigin } from "../gen/bura/v1/table_pb";

type Played = Pick<SeenMove, "seat" | "verb" | "cards" | "unseenCount">;

type Fact =
  | { kind: "deal"; hand: number; trump: Face | undefined; isCrawford: boolean }
  | { kind: "move"; move: Played; stake: number; buraKind?: BuraKind; isForced?: boolean }
  | { kind: "accepted"; stake: number }
  | { kind: "taken"; seat: number }
  | { kind: "result"; view: View };

export type Line = Fact & { number: number };

let lineCount = 0;

function numbered(facts: Fact[]): Line[] {
  return facts.map((fact) => ({ ...fact, number: lineCount++ }));
}

function dealOf({ handNumber, trumpCard, crawfordHand }: View): Fact {
  return { kind: "deal", hand: handNumber, trump: trumpCard, isCrawford: crawfordHand };
}

export function linesOfEvent({ kind, view }: Event): Line[] {
  if (!view) return [];
  // At a practice table, a hand may begin in the middle.
  if (kind.case === "handDealt") return linesOfView(view);
  const facts: Fact[] = [];
  if (kind.case === "moveMade" && kind.value.move) {
    const { move, origin, finishedTrick } = kind.value;
    const isForced = origin === MoveOrigin.TIMEOUT || origin === MoveOrigin.STAND_IN;
    facts.push({
      kind: "move",
      move,
      stake: view.calls.at(-1)?.stake ?? 0,
      buraKind: view.buraKind,
      isForced,
    });
    if (finishedTrick) facts.push({ kind: "taken", seat: finishedTrick.winningSeat });
    if (view.handResult) facts.push({ kind: "result", view });
  }
  return numbered(facts);
}

/** From the start of the last finished trick, which a player at a real table may still look at. */
export function sinceLastTrick(lines: Line[]): Line[] {
  const ends = lines.flatMap(({ kind }, index) => (kind === "taken" ? [index] : []));
  return lines.slice((ends.at(-2) ?? -1) + 1);
}

function said(seat: number, verb: Verb, stake = 0): Fact {
  return { kind: "move", move: { seat, verb, cards: [], unseenCount: 0 }, stake };
}

/** The calls made at one turn, and the accept that ended them. A view does not say which of two
 * partners gave it. */
function callsAt(view: View, tricksBefore: number, playsBefore: number): Fact[] {
  const calls = view.calls.filter(
    (call) => call.tricksBefore === tricksBefore && call.playsBefore === playsBefore,
  );
  const facts = calls.map(({ seat, stake }) => said(seat, Verb.RAISE, stake));
  const last = calls.at(-1);
  if (!last || last.stake > view.stake) return facts;
  const isPairs = view.handSizes.length > 2;
  return [
    ...facts,
    isPairs ? { kind: "accepted", stake: last.stake } : said(1 - last.seat, Verb.ACCEPT),
  ];
}

/** This hand so far, for a page that was not open to see it. */
export function linesOfView(view: View): Line[] {
  if (!view.handNumber) return [];
  const facts: Fact[] = [dealOf(view)];
  for (const [tricksBefore, trick] of [...view.tricks, view.trick].entries()) {
    for (const [playsBefore, move] of [...(trick?.plays ?? []), undefined].entries()) {
      facts.push(...callsAt(view, tricksBefore, playsBefore));
      if (move) facts.push({ kind: "move", move, stake: 0, buraKind: view.buraKind });
    }
    if (trick && trick !== view.trick) facts.push({ kind: "taken", seat: trick.winningSeat });
  }
  if (view.handResult) facts.push({ kind: "result", view });
  return numbered(facts);
}
