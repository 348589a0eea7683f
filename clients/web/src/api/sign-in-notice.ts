/** What became of this browser's sign-in, kept until the player has seen it. */

import { signal } from "@preact/signals";
import { load, save } from "../saved";

const KEY = "bura.sign-in-notice";
const KINDS = [
  "ended",
  "notDeleted",
  "guestReplaced",
  "signOutUnconfirmed",
  "registering",
  "deleting",
] as const;

export interface SignInNotice {
  kind: (typeof KINDS)[number];
  name: string;
}

function saved(): SignInNotice | undefined {
  const found = load(KEY);
  const kind = KINDS.find((each) => each === found?.kind);
  return kind && { kind, name: String(found?.name) };
}

export const signInNotice = signal(saved());

addEventListener("storage", () => {
  signInNotice.value = saved();
});

export function setSignInNotice(notice: SignInNotice | undefined): void {
  signInNotice.value = notice;
  save(KEY, notice);
}

/** Whether a registered player has yet to choose between signing in again and being a guest. */
export function mustChooseSignIn(): boolean {
  return ["ended", "notDeleted", "registering"].includes(signInNotice.value?.kind ?? "");
}
