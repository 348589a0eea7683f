import { create } from "@bufbuild/protobuf";
import type { View } from "../../gen/bura/v1/game_pb";
import { type Table, TableSchema } from "../../gen/bura/v1/table_pb";
import { placeOf } from "../../table/seating";
import { words } from "../../words";
import { trainerWords } from "../words";

/** A table for a position that has no players. Each is named by where they sit. */
export function setTable(view: View): Table {
  const { others } = trainerWords.value;
  const seats = view.handSizes.length;
  const far = seats > 2 ? others.partner : others.opponent;
  const names = { ...others, far, near: words.value.you };
  const players = view.handSizes.map((_, seat) => ({ name: names[placeOf(seat, view, seats)] }));
  return create(TableSchema, { rules: view.rules, players });
}
