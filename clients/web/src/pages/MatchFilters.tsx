import type { ComponentChildren } from "preact";
import { Variant } from "../gen/bura/v1/game_pb";
import { VARIANTS } from "../preferences";
import { words } from "../words";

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
  const w = words.value;
  const { variant, kind, all, rated, casual } = w.filters;
  return (
    <div class="filters">
      <Menu
        label={variant}
        options={[
          [Variant.UNSPECIFIED, all],
          ...VARIANTS.map((each): [Variant, string] => [each, w.variants[each] ?? ""]),
        ]}
        value={filters.variant ?? Variant.UNSPECIFIED}
        onChange={(variant) => onChange({ ...filters, variant })}
      />
      <Menu
        label={kind}
        options={[
          [undefined, all],
          [true, rated],
          [false, casual],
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
