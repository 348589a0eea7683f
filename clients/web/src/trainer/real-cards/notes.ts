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

/** What the next hand begins from. */
export type Standing = Pick<Note, "score" | "crawfordPlayed" | "leader">;

export interface Notebook {
  /** This hand's. */
  notes: Note[];
  standing: Standing;
  /** The last hand's notes, until the next one begins. */
  cleared: Note[];
}

export const NEW_MATCH: Standing = { score: [0, 0], crawfordPlayed: false, leader: 0 };

export function loadNotebook(): Notebook {
  const { notes, standing, cleared } = load(KEY) ?? {};
  const read = (saved: unknown) =>
    Array.isArray(saved) ? saved.map((note) => fromJson(NoteSchema, note)) : [];
  try {
    return { notes: read(notes), standing: read(standing)[0] ?? NEW_MATCH, cleared: read(cleared) };
  } catch {
    return { notes: [], standing: NEW_MATCH, cleared: [] };
  }
}

export function saveNotebook({ notes, standing, cleared }: Notebook): void {
  const written = (all: Note[]) => all.map((note) => toJson(NoteSchema, note));
  const { score, crawfordPlayed, leader } = standing;
  const start = create(NoteSchema, { score, crawfordPlayed, leader });
  save(KEY, { notes: written(notes), standing: written([start]), cleared: written(cleared) });
}

/** The cards that were still picked just before the tap that turned `before` into `note`. */
export function pickedBefore(note: Note, before: Note | undefined): Face[] {
  if (!before) return [];
  if (note.moves.length > before.moves.length) return note.moves.at(-1)?.cards ?? [];
  return note.cards.slice(before.cards.length, -1);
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
