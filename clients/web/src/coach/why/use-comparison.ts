import { useMemo } from "preact/hooks";
import { ask } from "../../api/retrying";
import { coach } from "../../api/services";
import type { Move, View } from "../../gen/bura/v1/game_pb";
import { useQuery } from "../../state/query";
import { language } from "../../words/texts";

/** With no `other`, against the best move. An answer is given out only for the view asked about. */
export function useComparison(view: View, move: Move | undefined, other?: Move) {
  const spoken = language.value;
  const request = useMemo(
    () => ({ view, move, other, language: spoken }),
    [view, move, other, spoken],
  );
  return useQuery(
    async (signal) => {
      const asking = { signal, despite: ["COACH_FULL"] };
      return (await ask((options) => coach.compare(request, options), asking)).comparison;
    },
    [request],
  );
}
