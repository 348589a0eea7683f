/**
 * What a player has tapped in: the whole position after each entry, so that any can be undone. It is
 * kept in the browser, since a phone that lies on the table may lose its page.
 */

import { create, fromJson, toJson } from "@bufbuild/protobuf";
import { ask } from "../../api/retrying";
import { coach } from "../../api/services";
import { type Face, holds } from "../../cards/cards";
import {
  type AdviseFromMovesResponse,
  type AdviseFromMovesRequest as Note,
  AdviseFromMovesRequestSchema as NoteSchema,
} from "../../gen/bura/v1/coach_pb";
import { CardSchema, type SeenMove, SeenMoveSchema } from "../../gen/bura/v1/game_pb";
import { load, save } from "../../saved";

export type { Note };
export type Played = Pick<SeenMove, "seat" | "verb"> & { cards: Face[]; unseenCount?: number };

const KEY = "bura.real-cards";

export function loadNotes(): Note[] {
  const saved = load(KEY)?.notes;
  try {
    return Array.isArray(saved) ? saved.map((note) => fromJson(NoteSchema, note)) : [];
  } catch {
    return [];
  }
}

export function saveNotes(notes: Note[]): void {
  save(KEY, { notes: notes.map((note) => toJson(NoteSchema, note)) });
}

export function withDrawn(note: Note, cards: Face[]): Note {
  return { ...note, cards: [...note.cards, ...cards.map((card) => create(CardSchema, card))] };
}

export function withMove(note: Note, move: Played): Note {
  const cards = note.cards.filter((card) => move.seat !== note.seat || !holds(move.cards, card));
  return { ...note, cards, moves: [...note.moves, create(SeenMoveSchema, move)] };
}

const known = new WeakMap<Note, AdviseFromMovesResponse>();

export const knownPosition = (note: Note) => known.get(note);

/** Who is to act and what they may do. It fails for a position that no match could give. */
export async function positionOf(note: Note, signal?: AbortSignal) {
  const request = { ...note, skipAdvice: true };
  const position =
    known.get(note) ?? (await ask((call) => coach.adviseFromMoves(request, call), { signal }));
  known.set(note, position);
  return position;
}
