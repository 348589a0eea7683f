/** At a table the terms are settled, so the top bar states them instead of offering them. */

import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Rules } from "../gen/bura/v1/game_pb";

interface FixedTerms {
  rules?: Rules;
  rated?: boolean;
  practice?: object;
  tournament?: object;
}

export const fixedTerms = signal<FixedTerms | undefined>(undefined);

/** For as long as the component lasts. */
export function useFixedTerms(terms: FixedTerms | undefined): void {
  useLayoutEffect(() => {
    fixedTerms.value = terms;
    return () => {
      fixedTerms.value = undefined;
    };
  }, [terms]);
}
