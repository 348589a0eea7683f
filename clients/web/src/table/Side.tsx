import type { View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { SideNames } from "../parts/names";
import { say } from "../words";

/** A side in a word: you, us or them. A spectator gets names. */
export function Side({ table, view, side }: { table: Table; view: View; side: number }) {
  const isOwn = view.seat !== undefined && view.seat % 2 === side;
  const isPairs = table.players.length > 2;
  if (view.seat === undefined || (!isOwn && !isPairs)) return <SideNames {...{ table, side }} />;
  return <>{isOwn ? (isPairs ? say("table.us") : say("table.you")) : say("table.them")}</>;
}
