import type { CallOptions } from "@connectrpc/connect";
import { useMemo, useRef } from "preact/hooks";
import { ask } from "../api/retrying";
import { useAnswer } from "../parts/hooks";
import { language } from "../words/texts";

/**
 * Makes a call in the page's language, and again when that or one of `inputs` changes. `answer` is
 * for these inputs, though perhaps still in the other language. `last` is for any.
 */
export function useCall<Answer>(
  call: (language: string, options: CallOptions) => Promise<Answer> | undefined,
  inputs: unknown[],
) {
  const spoken = language.value;
  const forInputs = useMemo<{ current?: Answer }>(() => ({}), inputs);
  const last = useRef<Answer | undefined>(undefined);
  const { answer, error } = useAnswer(
    (signal) => ask(async (options) => call(spoken, options), { signal }),
    useMemo(() => ({}), [spoken, forInputs]),
  );
  forInputs.current = answer ?? forInputs.current;
  last.current = answer ?? last.current;
  return { answer: forInputs.current, last: last.current, error };
}
