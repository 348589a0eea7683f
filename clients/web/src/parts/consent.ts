/** Having the host's terms accepted, where there are any, and recording that they were. */

import { signal } from "@preact/signals";
import { acceptTerms } from "../api/accept-terms";
import { accessToken, isNameless, me } from "../api/session";
import { load, save } from "../saved";
import { site } from "../site";

/** An acceptance that the server has yet to record. Play goes on while accounts are away. */
const UNRECORDED_KEY = "bura.unrecorded-terms";

export class TermsDeclined extends Error {}

/** Set while the player is being asked. */
export const answerTerms = signal<((isAccepted: boolean) => void) | undefined>(undefined);

let asking: Promise<boolean> | undefined;

function unrecordedVersion(): string | undefined {
  const unrecorded = load(UNRECORDED_KEY);
  return me.value && unrecorded?.accountId === me.value.id ? String(unrecorded.terms) : undefined;
}

/** Of any version, or "" if the player has accepted none. */
export function acceptedVersion(): string {
  return unrecordedVersion() ?? me.value?.acceptedTerms ?? "";
}

/** A failure leaves it to the next match, or the next visit. */
export async function recordTerms(): Promise<void> {
  const version = unrecordedVersion();
  if (!version) return;
  await acceptTerms(version).then(
    () => save(UNRECORDED_KEY, undefined),
    () => {},
  );
}

async function isAccepted(): Promise<boolean> {
  // They may have been accepted on another device, which fresh credentials would say.
  if (!isNameless() && acceptedVersion() !== site.termsVersion) await accessToken().catch(() => {});
  return acceptedVersion() === site.termsVersion;
}

function askPlayer(): Promise<boolean> {
  asking ??= new Promise<boolean>((resolve) => {
    answerTerms.value = resolve;
  }).finally(() => {
    asking = answerTerms.value = undefined;
  });
  return asking;
}

/** `enter` may make the account, so the acceptance is recorded after it. */
export async function afterTerms(enter: () => Promise<unknown>): Promise<void> {
  const isOwed = site.termsVersion && !(await isAccepted());
  if (isOwed && !(await askPlayer())) throw new TermsDeclined();
  await enter();
  if (isOwed) save(UNRECORDED_KEY, { accountId: me.value?.id, terms: site.termsVersion });
  recordTerms();
}
