/** The one way for a component to hold what a server has said. */

import { useEffect, useMemo, useState } from "preact/hooks";
import { isOutage } from "../api/refusals";
import { pause } from "../api/retrying";
import { accountChanges } from "../api/session";
import { isVisible } from "./tabs";

const OUTAGE_RETRY_MS = 3000;

interface Options {
  /** Fetches again this often, while the page can be seen. A failure then leaves no answer. */
  refreshMs?: number;
}

interface Outcome<Answer> {
  request?: object;
  answer?: Answer;
  error?: unknown;
}

/**
 * Runs `fetch` until the component goes, or one of `inputs` or the account changes. `answer` and
 * `error` are only ever those of the present inputs and account. An outage is waited out.
 */
export function useQuery<Answer>(
  fetch: (signal: AbortSignal) => Promise<Answer>,
  inputs: unknown[],
  { refreshMs }: Options = {},
) {
  const [outcome, setOutcome] = useState<Outcome<Answer>>({});
  const [tries, setTries] = useState(0);
  const account = accountChanges.value;
  const request = useMemo(() => ({}), [...inputs, account, tries]);
  const ofAccount = useMemo<{ last?: Answer }>(() => ({}), [account]);
  const isPaused = refreshMs !== undefined && !isVisible.value;

  useEffect(() => {
    if (isPaused && outcome.request === request) return;
    const life = new AbortController();
    const { signal } = life;
    async function keepFetching() {
      while (!signal.aborted) {
        const got: Outcome<Answer> = await fetch(signal).then(
          (answer) => ({ answer }),
          (error) => ({ error }),
        );
        if (signal.aborted) return;
        setOutcome({ request, ...got });
        const wait = isOutage(got.error) ? OUTAGE_RETRY_MS : isPaused ? undefined : refreshMs;
        if (wait === undefined) return;
        await pause(wait, signal);
      }
    }
    keepFetching();
    return () => life.abort();
  }, [request, isPaused]);

  const { answer, error } = outcome.request === request ? outcome : ({} as Outcome<Answer>);
  if (outcome.request === request) ofAccount.last = answer ?? ofAccount.last;
  /** `last` is for any inputs, to show until the new answer has come. */
  return { answer, error, last: ofAccount.last, retry: () => setTries(tries + 1) };
}
