import { create } from "@bufbuild/protobuf";
import type { View } from "../../gen/bura/v1/game_pb";
import { type Table, TableSchema } from "../../gen/bura/v1/table_pb";
import { placeOf } from "../../table/seating";
import { say } from "../../words";

/** A table for a position that has no players. Each is named by where they sit. */
export function tableForPosition(view: View): Table {
  const seats = view.handSizes.length;
  const far = seats > 2 ? say("trainer.others.partner") : say("trainer.others.opponent");
  const names = {
    left: say("trainer.others.left"),
    right: say("trainer.others.right"),
    far,
    near: say("table.you"),
  };
  const players = view.handSizes.map((_, seat) => ({ name: names[placeOf(seat, view, seats)] }));
  return create(TableSchema, { rules: view.rules, players });
}
