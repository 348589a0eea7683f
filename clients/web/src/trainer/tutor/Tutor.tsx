import type { View } from "../../gen/bura/v1/game_pb";
import type { Table } from "../../gen/bura/v1/table_pb";
import { preferences } from "../../preferences";
import type { LiveTable } from "../../table/live-table";
import { AfterMistake } from "./AfterMistake";
import { Counting } from "./Counting";

export interface TutorProps {
  live: LiveTable;
  table: Table;
  view: View;
  /** The last move before the tutor was turned on, of which it says nothing. */
  madeBefore: LiveTable["made"]["value"];
}

/** The coach on the table itself, in the modes in which it does not advise. */
export function Tutor(props: TutorProps) {
  return preferences.value.tutor === "count" ? (
    <Counting {...props} />
  ) : (
    <AfterMistake {...props} />
  );
}
