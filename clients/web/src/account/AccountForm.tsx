import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Form } from "../parts/controls";
import { useAction } from "../parts/hooks";
import { Problem } from "../parts/Problem";

export type FieldReader = (name: string) => string;

interface Props {
  title: string;
  blurb?: string;
  done?: string;
  tone?: string;
  act(field: FieldReader): Promise<void>;
  children?: ComponentChildren;
}

/** A form with one button. */
export function AccountForm({ title, blurb, done, tone = "primary", act, children }: Props) {
  const action = useAction();
  const [isDone, setIsDone] = useState(false);
  async function send(field: FieldReader, form: HTMLFormElement) {
    setIsDone(false);
    if (tone === "danger" && !confirm(blurb)) return;
    await act(field);
    form.reset();
    setIsDone(true);
  }
  return (
    <Form class="way" onSend={(field, form) => action.run(() => send(field, form))}>
      <h2>{title}</h2>
      {blurb && <p class="quiet">{blurb}</p>}
      {children}
      <Problem error={action.error} />
      {isDone && done && <p role="status">{done}</p>}
      <button type="submit" class={tone} disabled={action.isBusy}>
        {title}
      </button>
    </Form>
  );
}
