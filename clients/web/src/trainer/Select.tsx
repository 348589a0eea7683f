interface Props<Value> {
  label: string;
  options: (readonly [Value, string | undefined])[];
  value: Value;
  onChange(value: Value): void;
}

/** One of many. */
export function Select<Value>({ label, options, value, onChange }: Props<Value>) {
  return (
    <label class="field">
      <span>{label}</span>
      <select
        value={options.findIndex(([each]) => each === value)}
        onChange={({ currentTarget }) => {
          const chosen = options[currentTarget.selectedIndex];
          if (chosen) onChange(chosen[0]);
        }}
      >
        {options.map(([each, text], index) => (
          <option key={each} value={index}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
