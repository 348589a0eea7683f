/** What the table tells a page that shows it in a frame. docs/hosting/embedding.md is the contract. */

import { computed, effect } from "@preact/signals";
import { isNameless } from "../api/session";
import { route } from "../route";

export interface MatchFacts {
  tableId: string;
  accountId: string;
  rated: boolean;
  practice: boolean;
}

type Message =
  | { type: "bura:signed-out" | "bura:link-refused" }
  | ({ type: "bura:match-started" } & MatchFacts)
  | ({ type: "bura:match-ended"; result: "won" | "lost" | "none"; score: number[] } & MatchFacts);

const isFramed = parent !== window;

let recipients: Promise<string[]> | undefined;

async function findRecipients(): Promise<string[]> {
  const response = await fetch("frame-ancestors.json", { signal: AbortSignal.timeout(5000) });
  const allowed: string[] = await response.json();
  // Where the browser hides the parent's origin, it drops the messages that name another.
  const known = location.ancestorOrigins?.[0] ?? "null";
  return allowed.filter((each) => known === "null" || each === known);
}

export function tellParent(message: Message): void {
  if (!isFramed) return;
  recipients ??= findRecipients().catch(() => {
    recipients = undefined;
    return [];
  });
  recipients.then((origins) => {
    for (const origin of origins) parent.postMessage(message, origin);
  });
}

/** Where storage is blocked, a reload of the frame loses the sign-in, and needs a new link. */
export function startEmbedding(): void {
  const isSignedOut = computed(() => isNameless() && route.value.page !== "enter");
  effect(() => {
    if (isSignedOut.value) tellParent({ type: "bura:signed-out" });
  });
}
