import { ConnectError } from "@connectrpc/connect";
import type { ComponentChildren } from "preact";
import {
  GuestIsSeated,
  isPassing,
  RulesUnavailable,
  refusalIn,
  SignInEnded,
} from "../api/refusals";
import { words } from "../words";

export function explain(error: unknown): string {
  const w = words.value;
  if (error instanceof RulesUnavailable) return w.house.unavailable;
  if (error instanceof SignInEnded) return w.signInNotice.chooseFirst;
  if (error instanceof GuestIsSeated) return w.guestIsSeated;
  const refusal = refusalIn(error);
  if (refusal) {
    const translated = w.refusals[refusal.reason];
    const banReason = refusal.reason === "ACCOUNT_BANNED" && refusal.metadata.reason;
    return translated ? [translated, banReason].filter(Boolean).join(" ") : refusal.message;
  }
  return error instanceof ConnectError ? w.unreachable : `${w.pageFailed} ${error}`;
}

interface Failure {
  error: unknown;
  /** Offered if the failure may have passed. */
  retry?(): void;
}

export function Problem({ error, retry }: Failure) {
  if (!error) return null;
  return (
    <p class="problem" role="alert">
      {explain(error)}
      {retry && isPassing(error) && (
        <button type="button" onClick={retry}>
          {words.value.retry}
        </button>
      )}
    </p>
  );
}

/** Stands where an answer will be. */
export function Awaiting({ error, text }: { error?: unknown; text?: string }) {
  if (error) return <Problem error={error} />;
  return (
    <p class="awaiting" role="status">
      {text ?? words.value.loading}
    </p>
  );
}

/** A page that could not be shown. */
export function DeadEnd({ error, retry, children }: Failure & { children?: ComponentChildren }) {
  return (
    <section class="sheet narrow centred">
      <Problem {...{ error, retry }} />
      {children}
      <a class="button" href="#/">
        {words.value.toLobby}
      </a>
    </section>
  );
}
