/** Saying who plays. */

import type { AccountKind } from "../gen/bura/v1/account_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { words } from "../words";

interface Named {
  name: string;
  kind: AccountKind;
  computer?: boolean;
}

/** `bdi` keeps a right-to-left name from reordering the words around it. */
export function Name({ of }: { of: Named }) {
  const w = words.value;
  const kind = w.accountKinds[of.kind];
  return (
    <span class="name">
      <bdi>{of.computer ? w.computer : of.name}</bdi>
      {kind && <small> {kind}</small>}
    </span>
  );
}

/** What `bdi` does, for a name inside a plain string. */
export function isolated(name: string): string {
  return `\u2068${name}\u2069`;
}

/** Several computers at one table are told apart by number. */
export function seatName(
  table: { players: Pick<Named, "name" | "computer">[] },
  seat: number,
): string {
  const player = table.players[seat];
  if (!player?.computer) return player?.name ?? "";
  const computers = table.players.filter((each) => each.computer);
  const number = computers.length > 1 ? ` ${computers.indexOf(player) + 1}` : "";
  return words.value.computer + number;
}

export function SideNames({ table, side }: { table: Table; side: number }) {
  const seats = [side, side + 2].filter((seat) => seat < table.players.length);
  return (
    <>
      {seats.map((seat) => (
        <span key={seat}>
          {seat > 1 && " + "}
          <bdi>{seatName(table, seat)}</bdi>
        </span>
      ))}
    </>
  );
}
