import { signal } from "@preact/signals";
import { ask } from "../api/retrying";
import { becomePlayer, isNameless } from "../api/session";
import { say } from "../words";
import { afterTerms } from "./consent";
import { Field } from "./controls";

const typed = signal("");

/** Asks a newcomer's name. They may leave it empty. */
export function GuestName() {
  if (!isNameless()) return null;
  return (
    <Field
      label={say("pages.yourName")}
      name="nickname"
      autoComplete="nickname"
      maxLength={40}
      placeholder={say("pages.optional")}
      defaultValue={typed.peek()}
      onText={(text) => {
        typed.value = text;
      }}
    />
  );
}

export function getReadyToSit(): Promise<void> {
  return afterTerms(() => ask(() => becomePlayer(typed.value)));
}
