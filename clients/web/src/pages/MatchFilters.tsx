import type { ComponentChildren } from "preact";
import { Variant } from "../gen/bura/v1/game_pb";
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

interface MenuProps<Value> {
  label: string;
  options: [Value, string][];
  value: Value;
  onChange(value: Value): void;
}

export function Menu<Value>({ label, options, value, onChange }: MenuProps<Value>) {
  return (
    <label class="field">
      <span>{label}</span>
      <select
        value={String(value)}
        onChange={(event) => {
          const chosen = options[event.currentTarget.selectedIndex];
          if (chosen) onChange(chosen[0]);
        }}
      >
        {options.map(([each, text]) => (
          <option key={String(each)} value={String(each)}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
