import { signal } from "@preact/signals";
import { ask } from "../api/retrying";
import { becomePlayer, isNameless } from "../api/session";
import { words } from "../words";
import { Field } from "./controls";

const typed = signal("");

/** Asks a newcomer's name. They may leave it empty. */
export function GuestName() {
  const w = words.value;
  if (!isNameless()) return null;
  return (
    <Field
      label={w.yourName}
      name="nickname"
      autoComplete="nickname"
      maxLength={40}
      placeholder={w.optional}
      defaultValue={typed.peek()}
      onText={(text) => {
        typed.value = text;
      }}
    />
  );
}

export function getReadyToSit(): Promise<void> {
  return ask(() => becomePlayer(typed.value));
}
