import { Variant } from "../gen/bura/v1/game_pb";
import { words } from "../words";

export interface Filters {
  variant: Variant;
  opponentId: string;
  rated?: boolean;
}

export const NO_FILTERS: Filters = { variant: Variant.UNSPECIFIED, opponentId: "" };

const VARIANTS = [Variant.THREE_CARD, Variant.FIVE_CARD, Variant.TWO_VS_TWO];

interface Props {
  filters: Filters;
  /** Names by account id. */
  opponents: Map<string, string>;
  onChange(filters: Filters): void;
}

export function MatchFilters({ filters, opponents, onChange }: Props) {
  const w = words.value;
  const { variant, opponent, kind, all, rated, casual } = w.filters;
  const names = [...opponents.values()];
  const told = ([id, name]: [string, string]): [string, string] => {
    const isShared = names.indexOf(name) !== names.lastIndexOf(name);
    return [id, isShared ? `${name} · ${id.slice(0, 4)}` : name];
  };
  return (
    <div class="filters">
      <Menu
        label={variant}
        options={[
          [Variant.UNSPECIFIED, all],
          ...VARIANTS.map((each): [Variant, string] => [each, w.variants[each] ?? ""]),
        ]}
        value={filters.variant}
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
      <Menu
        label={opponent}
        options={[["", all], ...[...opponents].map(told)]}
        value={filters.opponentId}
        onChange={(opponentId) => onChange({ ...filters, opponentId })}
      />
    </div>
  );
}

interface MenuProps<Value> {
  label: string;
  options: [Value, string][];
  value: Value;
  onChange(value: Value): void;
}

function Menu<Value>({ label, options, value, onChange }: MenuProps<Value>) {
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
