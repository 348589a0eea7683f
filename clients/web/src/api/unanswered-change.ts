/** A registration or a deletion that was sent, and may have been made though no answer came. */

import { load, save } from "../saved";

const KEY = "bura.unanswered-change";

export interface AccountChange {
  kind: "registering" | "deleting";
  name: string;
}

export function noteUnanswered(accountId: string | undefined, change?: AccountChange): void {
  save(KEY, change && { accountId, ...change });
}

export function unansweredChange(accountId: string | undefined): AccountChange | undefined {
  const { accountId: whose, kind, name } = load(KEY) ?? {};
  const isKnown = kind === "registering" || kind === "deleting";
  return isKnown && whose === accountId ? { kind, name: String(name) } : undefined;
}
