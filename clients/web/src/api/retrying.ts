/** Calls and streams that outlast a lost connection, a restart or an expired token. */

import { type CallOptions, Code, ConnectError } from "@connectrpc/connect";
import { isTransient, reasonOf, refusalIn } from "./refusals";
import { distrustAccessToken, withBanReason } from "./session";

const SILENCE_MS = 14_000;
const LONGEST_WAIT_MS = 3000;
const SILENCE = new ConnectError("The stream is dead.", Code.Unavailable);

/** Whether `follow` dropped a stream for that reason because nothing came on it. */
export const isSilence = (reason: unknown) => reason === SILENCE;

/** Ends early if `signal` aborts or the network comes back. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    function wake() {
      clearTimeout(timer);
      removeEventListener("online", wake);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
    addEventListener("online", wake);
    signal?.addEventListener("abort", wake);
  });
}

async function recover(error: unknown, failures: number, signal?: AbortSignal): Promise<void> {
  const reason = reasonOf(error);
  if (reason.startsWith("TOKEN_")) distrustAccessToken(reason === "TOKEN_EXPIRED");
  // Jitter, so that everyone who lost a server does not come back at the same instant.
  const backoff = Math.min(100 * 2 ** failures, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);
  await pause(Math.max(backoff, refusalIn(error)?.retryDelayMs ?? 0), signal);
  signal?.throwIfAborted();
}

interface RetryOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
  patienceMs?: number;
  /** More reasons that are worth waiting out. */
  despite?: string[];
}

/** Repeats a call until it is answered, so a call that changes something needs a request id. */
export async function ask<Answer>(
  call: (options: CallOptions) => Promise<Answer>,
  { signal, timeoutMs = 6000, patienceMs = 8000, despite = [] }: RetryOptions = {},
): Promise<Answer> {
  const giveUpAt = performance.now() + patienceMs;
  for (let failures = 0; ; failures++) {
    try {
      return await call({ signal, timeoutMs });
    } catch (error) {
      const isWorthIt = isTransient(error) || despite.includes(reasonOf(error));
      if (!isWorthIt || performance.now() > giveUpAt) throw await withBanReason(error);
      await recover(error, failures, signal);
    }
  }
}

interface FollowOptions<Message> {
  signal: AbortSignal;
  onMessage(message: Message): void;
  onLost?(): void;
}

/** Reads a stream to its end, opening it again for as long as it takes. */
export async function follow<Message>(
  open: (options: { signal: AbortSignal }) => AsyncIterable<Message>,
  { signal, onMessage, onLost }: FollowOptions<Message>,
): Promise<void> {
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    const attempt = new AbortController();
    const drop = () => attempt.abort(SILENCE);
    const leave = () => attempt.abort(signal.reason);
    let watchdog = setTimeout(drop, SILENCE_MS);
    signal.addEventListener("abort", leave);
    addEventListener("offline", drop);
    const openedAt = performance.now();
    try {
      for await (const message of open({ signal: attempt.signal })) {
        signal.throwIfAborted();
        clearTimeout(watchdog);
        watchdog = setTimeout(drop, SILENCE_MS);
        if (performance.now() - openedAt > 1000) failures = 0;
        onMessage(message);
      }
      return;
    } catch (error) {
      signal.throwIfAborted();
      // A stream of ours that was lost may still count against the limit for a moment.
      const isOwnLostStream = failures > 0 && reasonOf(error) === "TOO_MANY_STREAMS";
      if (!isTransient(error) && !isOwnLostStream) throw await withBanReason(error);
      onLost?.();
      await recover(error, failures, signal);
    } finally {
      clearTimeout(watchdog);
      signal.removeEventListener("abort", leave);
      removeEventListener("offline", drop);
      attempt.abort();
    }
  }
}
