import type { ComponentChildren } from "preact";
import { Variant } from "../gen/bura/v1/game_pb";
import { Menu } from "../parts/Menu";
import { VARIANTS } from "../preferences";
import { say, sayEnum } from "../words";

export interface Filters {
  variant?: Variant;
  rated?: boolean;
}

interface Props<Chosen> {
  filters: Chosen;
  onChange(filters: Chosen): void;
  /** One more menu. */
  children: ComponentChildren;
}

export function MatchFilters<Chosen extends Filters>({
  filters,
  onChange,
  children,
}: Props<Chosen>) {
  return (
    <div class="filters">
      <Menu
        label={say("pages.filters.variant")}
        options={[
          [Variant.UNSPECIFIED, say("pages.filters.all")],
          ...VARIANTS.map((each): [Variant, string] => [
            each,
            sayEnum("game.variants", Variant, each),
          ]),
        ]}
        value={filters.variant ?? Variant.UNSPECIFIED}
        onChange={(variant) => onChange({ ...filters, variant })}
      />
      <Menu
        label={say("pages.filters.kind")}
        options={[
          [undefined, say("pages.filters.all")],
          [true, say("pages.filters.rated")],
          [false, say("pages.filters.casual")],
        ]}
        value={filters.rated}
        onChange={(rated) => onChange({ ...filters, rated })}
      />
      {children}
    </div>
  );
}

export function isFiltered(filters: Filters): boolean {
  return filters.rated !== undefined || Object.values(filters).some(Boolean);
}
