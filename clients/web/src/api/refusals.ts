/** Reading why a call failed. */

import { Code, ConnectError } from "@connectrpc/connect";
import { type Refusal, RefusalSchema } from "../gen/bura/v1/refusal_pb";

const TRANSIENT_REASONS = ["TOO_MANY_CALLS", "READER_TOO_SLOW", "TOKEN_EXPIRED", "TOKEN_INVALID"];

/** The page's own refusal: the player would sit down as a guest without knowing it. */
export class SignInEnded extends Error {}

/** The page's own refusal: signing in would leave a guest's seat with nobody able to take it. */
export class GuestIsSeated extends Error {}

export function refusalIn(error: unknown): Refusal | undefined {
  return error instanceof ConnectError ? error.findDetails(RefusalSchema)[0] : undefined;
}

/** The error that a call would have failed with. Connect numbers its codes as gRPC does. */
export function errorFrom(refusal: Refusal): ConnectError {
  const details = [{ desc: RefusalSchema, value: refusal }];
  return new ConnectError(refusal.message, refusal.code, undefined, details);
}

export function reasonOf(error: unknown): string {
  return refusalIn(error)?.reason ?? "";
}

/** Whether a service, or its storage, has said that it is away. */
export function isOutage(error: unknown): boolean {
  return refusalIn(error)?.code === Code.Unavailable;
}

/** Whether the same call is likely to work in a moment. With no reason, it was lost on the way. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof ConnectError)) return false;
  const reason = reasonOf(error);
  if (reason === "COACH_STARTING") return false; // It takes a while, and says how far it has got.
  return !reason || error.code === Code.Unavailable || TRANSIENT_REASONS.includes(reason);
}
