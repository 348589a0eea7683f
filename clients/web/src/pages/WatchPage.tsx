import { ask } from "../api/retrying";
import { matchmaker } from "../api/services";
import type { Table } from "../gen/bura/v1/table_pb";
import { Menu } from "../parts/Menu";
import { SideNames } from "../parts/names";
import { Paged } from "../parts/Paged";
import { link } from "../route";
import { useRemembered } from "../state/remembered";
import { termsText } from "../terms/terms-text";
import { say } from "../words";
import { type Filters, isFiltered, MatchFilters } from "./MatchFilters";

const REFRESH_MS = 5000;

interface PairingProps {
  table: Table;
  firstSide?: number;
  linkedFrom?: string;
  notes?: string[];
}

export function Pairing({ table, firstSide = 0, linkedFrom, notes = [] }: PairingProps) {
  return (
    <span class="pairing">
      <span>
        <SideNames {...{ table, linkedFrom }} side={firstSide} /> —{" "}
        <SideNames {...{ table, linkedFrom }} side={1 - firstSide} />
      </span>
      <small>
        {[termsText(table.rules, table.rated), table.practice && say("advice.practice"), ...notes]
          .filter(Boolean)
          .join(" · ")}
      </small>
    </span>
  );
}

export function WatchPage() {
  const [filters, setFilters] = useRemembered<Filters & { withoutComputer?: boolean }>(
    "filters",
    {},
  );
  return (
    <section class="sheet">
      <h1>{say("pages.liveTables")}</h1>
      <MatchFilters filters={filters} onChange={setFilters}>
        <Menu
          label={say("social.players")}
          options={[
            [false, say("pages.filters.all")],
            [true, say("social.withoutComputer")],
          ]}
          value={filters.withoutComputer ?? false}
          onChange={(withoutComputer) => setFilters({ ...filters, withoutComputer })}
        />
      </MatchFilters>
      <Paged
        name={JSON.stringify(filters)}
        refreshMs={REFRESH_MS}
        fetch={(pageToken, signal) =>
          ask((options) => matchmaker.listPublicTables({ pageToken, ...filters }, options), {
            signal,
          })
        }
      >
        {({ tables }) => (
          <ul class="list">
            {!tables.length && (
              <li class="quiet">
                {isFiltered(filters) ? say("pages.filters.none") : say("pages.noLiveTables")}
              </li>
            )}
            {tables.map(
              ({ table }) =>
                table && (
                  <li key={table.id}>
                    <Pairing table={table} />
                    <a class="button" href={link("watch", table.id)}>
                      {say("pages.watch")}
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
