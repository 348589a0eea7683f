import { useLayoutEffect } from "preact/hooks";
import type { Rules } from "../gen/bura/v1/game_pb";
import { fixedTerms } from "../parts/TopBar";

/** Has the top bar state `rules`, in place of offering a choice, while the component lasts. */
export function useFixedTerms(rules: Rules | undefined): void {
  useLayoutEffect(() => {
    fixedTerms.value = rules && { rules, rated: false };
    return () => {
      fixedTerms.value = undefined;
    };
  }, [rules]);
}
