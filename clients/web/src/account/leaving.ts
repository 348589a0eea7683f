/** Leaving the account that this browser has: by signing out, deleting it or taking another. */

import type { CallOptions } from "@connectrpc/connect";
import { GuestIsSeated, isTransient, reasonOf, SignInEnded } from "../api/refusals";
import { ask } from "../api/retrying";
import { accounts, matchmaker } from "../api/services";
import { accessToken, isNameless, me, signOutHere } from "../api/session";
import { setSignInNotice, signInNotice } from "../api/sign-in-notice";
import { type AccountChange, noteUnanswered, unansweredChange } from "../api/unanswered-change";
import type { Visit } from "../route";

const BRIEFLY = { timeoutMs: 3000, patienceMs: 2000 };

const hasEnded = (error: unknown) =>
  error instanceof SignInEnded || reasonOf(error) === "REFRESH_TOKEN_INVALID";

/** Renewing a sign-in that has ended can make this browser a guest, whom `call` is not about. */
function askAsPresentAccount<Answer>(...[call, asking]: Parameters<typeof ask<Answer>>) {
  const id = me.value?.id;
  return ask(async (options) => {
    await accessToken();
    if (me.value?.id !== id) throw new SignInEnded();
    return call(options);
  }, asking);
}

/** For a change that ends this sign-in. If its answer is lost, the page knows why the sign-in ended. */
export function askToChange<Answer>(
  change: AccountChange,
  call: (options: CallOptions) => Promise<Answer>,
): Promise<Answer> {
  const asking = change.kind === "deleting" ? askAsPresentAccount : ask;
  return asking(async (options) => {
    await accessToken();
    const earlier = unansweredChange(me.value?.id);
    noteUnanswered(me.value?.id, change);
    try {
      const answer = await call(options);
      noteUnanswered(undefined);
      return answer;
    } catch (error) {
      if (!isTransient(error) || reasonOf(error).startsWith("TOKEN_"))
        noteUnanswered(me.value?.id, earlier);
      throw error;
    }
  });
}

/** The browser forgets the sign-in whatever the service says. */
export async function signOut(here: Visit): Promise<void> {
  const name = me.value?.name ?? "";
  const isConfirmed = await askAsPresentAccount(
    (options) => accounts.signOut({}, options),
    BRIEFLY,
  ).then(() => true, hasEnded);
  await signOutHere();
  setSignInNotice(isConfirmed ? undefined : { kind: "signOutUnconfirmed", name });
  here.go("");
}

export async function deleteAccount(password: string, here: Visit): Promise<void> {
  const { name = "", isGuest } = me.value ?? {};
  try {
    await askToChange({ kind: "deleting", name }, (options) =>
      accounts.deleteAccount({ password }, options),
    );
  } catch (error) {
    if (!hasEnded(error)) throw error;
    if (signInNotice.value?.kind === "deleting") return here.go("");
    // A guest has no way to sign in again, and is told that it has been replaced.
    if (!isGuest) setSignInNotice({ kind: "notDeleted", name });
    return;
  }
  await signOutHere();
  setSignInNotice(undefined);
  here.go("");
}

/** Call it before another account takes this guest's place. */
export async function checkGuestIsNotSeated(): Promise<void> {
  if (isNameless()) return;
  const live = await ask((options) => matchmaker.listLiveTables({}, options)).catch((error) => {
    // A guest whom the service refuses, such as a banned one, cannot play on anyway.
    if (isTransient(error)) throw error;
  });
  if (live?.seatings.length) throw new GuestIsSeated();
}
