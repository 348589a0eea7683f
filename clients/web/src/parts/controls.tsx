import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { type Preferences, prefer, preferences } from "../preferences";
import { say } from "../words";

interface ChoiceProps<Value> {
  label: string;
  options: readonly (readonly [Value, string])[];
  value: Value;
  onChange(value: Value): void;
  isLabelShown?: boolean;
  /** A word or two before the options, where the label has no room. */
  caption?: string;
  children?: ComponentChildren;
}

/** One of a few, side by side. */
export function Choice<Value>(props: ChoiceProps<Value>) {
  const name = useId();
  return (
    <fieldset class="choice">
      <legend class={props.isLabelShown ? "" : "unseen"}>{props.label}</legend>
      <div>
        {props.caption && <small aria-hidden="true">{props.caption}</small>}
        {props.options.map(([value, text]) => (
          <label key={text}>
            <input
              type="radio"
              name={name}
              checked={value === props.value}
              onChange={() => props.onChange(value)}
            />
            <span>{text}</span>
          </label>
        ))}
        {props.children}
      </div>
    </fieldset>
  );
}

type Flag = { [N in keyof Preferences]: Preferences[N] extends boolean ? N : never };

interface SwitchProps {
  name: Flag[keyof Flag];
  label: string;
  disabled?: boolean;
}

/** Turns a preference on and off. */
export function Switch({ name, label, disabled }: SwitchProps) {
  return (
    <label class="switch">
      <input
        type="checkbox"
        disabled={disabled}
        checked={preferences.value[name] && !disabled}
        onChange={(event) => prefer({ [name]: event.currentTarget.checked })}
      />
      <span>{label}</span>
    </label>
  );
}

interface FieldProps {
  label: string;
  name: string;
  maxLength: number;
  type?: "password" | "datetime-local";
  autoComplete?: string;
  minLength?: number;
  required?: boolean;
  autoFocus?: boolean;
  placeholder?: string;
  defaultValue?: string;
  onText?(text: string): void;
}

/** The browser's own would be in its language, and not in the page's. */
function complaintOf({ validity, minLength }: HTMLInputElement): string {
  return validity.valueMissing
    ? say("pages.fillIn")
    : validity.tooShort
      ? say("pages.tooShort", { count: minLength })
      : "";
}

export function Field({ label, onText, ...input }: FieldProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        autoComplete="off"
        {...(input as object)}
        onInput={({ currentTarget }) => {
          currentTarget.setCustomValidity("");
          onText?.(currentTarget.value);
        }}
        onInvalid={({ currentTarget }) =>
          currentTarget.setCustomValidity(complaintOf(currentTarget))
        }
      />
    </label>
  );
}

interface FormProps {
  onSend(field: (name: string) => string, form: HTMLFormElement): void;
  class?: string;
  "data-takes-keys"?: boolean;
  children: ComponentChildren;
}

export function Form({ onSend, ...rest }: FormProps) {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        onSend((name) => String(data.get(name) ?? ""), event.currentTarget);
      }}
    />
  );
}
