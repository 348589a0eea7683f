import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Form } from "../parts/controls";
import { useAction } from "../parts/hooks";
import { Problem } from "../parts/Problem";

export type Read = (name: string) => string;

interface ErrandProps {
  title: string;
  blurb?: string;
  done?: string;
  tone?: string;
  act(field: Read): Promise<void>;
  children?: ComponentChildren;
}

/** A form with one button. */
export function Errand({ title, blurb, done, tone = "primary", act, children }: ErrandProps) {
  const action = useAction();
  const [isDone, setIsDone] = useState(false);
  async function send(field: Read, form: HTMLFormElement) {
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
