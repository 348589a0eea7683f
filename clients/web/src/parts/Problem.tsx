import { ConnectError } from "@connectrpc/connect";
import type { ComponentChildren } from "preact";
import { GuestIsSeated, isTransient, refusalIn, SignInEnded } from "../api/refusals";
import { say } from "../words";
import { TermsDeclined } from "./consent";
import { refusalText } from "./refusal-text";

export function explain(error: unknown): string {
  if (error instanceof SignInEnded) return say("account.signInNotice.chooseFirst");
  if (error instanceof GuestIsSeated) return say("account.guestIsSeated");
  if (error instanceof TermsDeclined) return say("site.terms.needed");
  const refusal = refusalIn(error);
  if (refusal) return refusalText(refusal);
  return error instanceof ConnectError
    ? say("pages.unreachable")
    : say("pages.pageFailed", { error: String(error) });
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
      {retry && isTransient(error) && (
        <button type="button" onClick={retry}>
          {say("pages.retry")}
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
      {text ?? say("pages.loading")}
    </p>
  );
}

/** A page that could not be shown. */
export function ErrorPage({ error, retry, children }: Failure & { children?: ComponentChildren }) {
  return (
    <section class="sheet narrow centred">
      <h1 class="unseen">{say("pages.cannotShow")}</h1>
      <Problem {...{ error, retry }} />
      {children}
      <a class="button" href="#/">
        {say("pages.toLobby")}
      </a>
    </section>
  );
}
