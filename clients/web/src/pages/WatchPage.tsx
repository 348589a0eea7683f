import { ask } from "../api/retrying";
import { matchmaker } from "../api/services";
import type { Table } from "../gen/bura/v1/table_pb";
import { SideNames } from "../parts/names";
import { Paged } from "../parts/Paged";
import { link } from "../route";
import { termsText } from "../terms/terms-text";
import { words } from "../words";

interface PairingProps {
  table: Table;
  firstSide?: number;
  note?: string;
}

export function Pairing({ table, firstSide = 0, note }: PairingProps) {
  return (
    <span class="pairing">
      <span>
        <SideNames table={table} side={firstSide} /> —{" "}
        <SideNames table={table} side={1 - firstSide} />
      </span>
      <small>{[termsText(table.rules, table.rated), note].filter(Boolean).join(" · ")}</small>
    </span>
  );
}

export function WatchPage() {
  const w = words.value;
  return (
    <section class="sheet">
      <h1>{w.liveTables}</h1>
      <Paged
        fetch={(pageToken, signal) =>
          ask((options) => matchmaker.listPublicTables({ pageToken }, options), { signal })
        }
      >
        {({ tables }) => (
          <ul class="list">
            {!tables.length && <li class="quiet">{w.noLiveTables}</li>}
            {tables.map(
              ({ table }) =>
                table && (
                  <li key={table.id}>
                    <Pairing table={table} />
                    <a class="button" href={link("watch", table.id)}>
                      {w.watch}
                    </a>
                  </li>
                ),
            )}
          </ul>
        )}
      </Paged>
    </section>
  );
}
