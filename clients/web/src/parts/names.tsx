/** Saying who plays. */

import type { AccountKind } from "../gen/bura/v1/account_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { link } from "../route";
import { words } from "../words";

const UNNAMED = "Guest";

interface Named {
  name: string;
  kind: AccountKind;
  computer?: boolean;
}

/** The server names an unnamed guest, and an erased player, in English. */
export function shownName(name = ""): string {
  const { serverNames } = words.value;
  return (Object.hasOwn(serverNames, name) && serverNames[name]) || name;
}

/** Empty for a guest who gave none. */
export function chosenName(name = ""): string {
  return name === UNNAMED ? "" : name;
}

export function ratingText(rating = 0, isProvisional = false): string {
  return `${rating}${isProvisional ? "?" : ""}`;
}

/** Nothing for a registered player, or where the name says it already. */
export function kindText(of: Named | undefined): string | undefined {
  return of && of.name !== UNNAMED ? words.value.accountKinds[of.kind] : undefined;
}

/** `bdi` keeps a right-to-left name from reordering the words around it. */
export function Name({ of }: { of: Named }) {
  const w = words.value;
  const kind = kindText(of);
  return (
    <span class="name">
      <bdi>{of.computer ? w.computer : shownName(of.name)}</bdi>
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
  if (!player?.computer) return shownName(player?.name);
  const computers = table.players.filter((each) => each.computer);
  const number = computers.length > 1 ? ` ${computers.indexOf(player) + 1}` : "";
  return words.value.computer + number;
}

interface SideProps {
  table: Table;
  side: number;
  /** The account whose page this is. The other people's names then lead to theirs. */
  linkedFrom?: string;
}

export function SideNames({ table, side, linkedFrom }: SideProps) {
  const seats = [side, side + 2].filter((seat) => seat < table.players.length);
  return (
    <>
      {seats.map((seat) => {
        const id = table.players[seat]?.accountId;
        const name = <bdi>{seatName(table, seat)}</bdi>;
        return (
          <span key={seat}>
            {seat > 1 && " + "}
            {linkedFrom && id && id !== linkedFrom ? (
              <a href={link("history", id)}>{name}</a>
            ) : (
              name
            )}
          </span>
        );
      })}
    </>
  );
}
