import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Form } from "../parts/controls";
import { Problem } from "../parts/Problem";
import type { Visit } from "../route";
import { useAction } from "../state/action";

export type FieldReader = (name: string) => string;

interface Props {
  title: string;
  blurb?: string;
  done?: string;
  tone?: string;
  act(field: FieldReader, here: Visit): Promise<void>;
  children?: ComponentChildren;
}

/** A form with one button. */
export function AccountForm({ title, blurb, done, tone = "primary", act, children }: Props) {
  const action = useAction();
  const [isDone, setIsDone] = useState(false);
  async function send(field: FieldReader, form: HTMLFormElement, here: Visit) {
    setIsDone(false);
    if (tone === "danger" && !confirm(blurb)) return;
    await act(field, here);
    form.reset();
    setIsDone(true);
  }
  return (
    <Form class="way" onSend={(field, form) => action.run((here) => send(field, form, here))}>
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
