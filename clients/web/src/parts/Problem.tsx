import { ConnectError } from "@connectrpc/connect";
import type { ComponentChildren } from "preact";
import { GuestIsSeated, RulesUnavailable, refusalIn, SignInEnded } from "../api/refusals";
import { words } from "../words";

export function explain(error: unknown): string {
  const w = words.value;
  if (error instanceof RulesUnavailable) return w.house.unavailable;
  if (error instanceof SignInEnded) return w.signInNotice.chooseFirst;
  if (error instanceof GuestIsSeated) return w.guestIsSeated;
  const refusal = refusalIn(error);
  if (refusal) return w.refusals[refusal.reason] ?? refusal.message;
  return error instanceof ConnectError ? w.unreachable : `${w.pageFailed} ${error}`;
}

export function Problem({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <p class="problem" role="alert">
      {explain(error)}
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
export function DeadEnd({ error, children }: { error: unknown; children?: ComponentChildren }) {
  return (
    <section class="sheet narrow centred">
      <Problem error={error} />
      {children}
      <a class="button" href="#/">
        {words.value.toLobby}
      </a>
    </section>
  );
}
