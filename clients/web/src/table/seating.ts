/** The table as one player faces it. A spectator sits behind seat 0. */

import type { View } from "../gen/bura/v1/game_pb";

export type Place = "near" | "left" | "far" | "right";

export function placeOf(seat: number, view: View, seats: number): Place {
  const places: Place[] = seats === 2 ? ["near", "far"] : ["near", "left", "far", "right"];
  return places[(seat - (view.seat ?? 0) + seats) % seats] ?? "near";
}

/** The viewer's side, then the other. */
export function sidesOf(view: View): [number, number] {
  const own = (view.seat ?? 0) % 2;
  return [own, 1 - own];
}
