/** Saying who plays. */

import { AccountKind } from "../gen/bura/v1/account_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { link } from "../route";
import { say, sayEnumIfAny } from "../words";

const UNNAMED = "Guest";
const ERASED = "Erased player";

interface Named {
  name: string;
  kind: AccountKind;
  computer?: boolean;
}

/** The server names an unnamed guest, and an erased player, in English. */
export function shownName(name = ""): string {
  if (name === UNNAMED) return say("pages.unnamedGuest");
  return name === ERASED ? say("pages.erasedPlayer") : name;
}

/** Empty for a guest who gave none. */
export function chosenName(name = ""): string {
  return name === UNNAMED ? "" : name;
}

/** Empty for 0, which stands for a rating that is not known. */
export function ratingText(rating = 0, isProvisional = false): string {
  return rating ? `${rating}${isProvisional ? "?" : ""}` : "";
}

/** Nothing for a registered player, or where the name says it already. */
export function kindText(of: Named | undefined): string | undefined {
  return of && of.name !== UNNAMED
    ? sayEnumIfAny("game.accountKinds", AccountKind, of.kind)
    : undefined;
}

/** `bdi` keeps a right-to-left name from reordering the words around it. */
export function Name({ of }: { of: Named }) {
  const kind = kindText(of);
  return (
    <span class="name">
      <bdi>{of.computer ? say("game.computer") : shownName(of.name)}</bdi>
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
  if (computers.length === 1) return say("game.computer");
  return say("game.numberedComputer", { number: computers.indexOf(player) + 1 });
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
