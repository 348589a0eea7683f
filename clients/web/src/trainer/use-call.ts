import type { CallOptions } from "@connectrpc/connect";
import { useMemo } from "preact/hooks";
import { ask } from "../api/retrying";
import { useQuery } from "../state/query";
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
  const { answer, error, last } = useQuery(
    (signal) => ask(async (options) => call(spoken, options), { signal }),
    [spoken, forInputs],
  );
  forInputs.current = answer ?? forInputs.current;
  return { answer: forInputs.current, last, error };
}
