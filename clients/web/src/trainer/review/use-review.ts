/** A match's review, hand by hand as the coach judges it. */

import { type CallOptions, Code, ConnectError } from "@connectrpc/connect";
import { useState } from "preact/hooks";
import { isTransient } from "../../api/refusals";
import type { Decision } from "../../gen/bura/v1/coach_pb";
import type { Rules } from "../../gen/bura/v1/game_pb";
import type { GetReviewResponse, ReviewedHand } from "../../gen/bura/v1/replay_pb";
import { useQuery } from "../../state/query";
import { language } from "../../words/texts";
import { askToJudge, replays } from "../services";

interface SoFar {
  /** In order. */
  decisions: Decision[];
  rules?: Rules;
  /** How many decisions the whole review has, if it came hand by hand. */
  total?: number;
  done?: GetReviewResponse;
}

export type Review = ReturnType<typeof useReview>;

export const keyOf = ({ hand, number }: Decision) => `${hand}-${number}`;

/** A stream that is opened again sends every hand again. */
function withHand(soFar: SoFar, { decisions, rules, totalCount }: ReviewedHand): SoFar {
  const byKey = new Map([...soFar.decisions, ...decisions].map((each) => [keyOf(each), each]));
  const inOrder = [...byKey.values()].sort((a, b) => a.hand - b.hand || a.number - b.number);
  return { ...soFar, decisions: inOrder, rules, total: totalCount };
}

/** What has come stays through a failure. `seat` is judged first: unset, it is the reader's own. */
export function useReview(tableId: string | undefined, seat?: number) {
  const [soFar, setSoFar] = useState<SoFar>({ decisions: [] });
  const spoken = language.value;

  async function follow(value: string, signal: AbortSignal): Promise<void> {
    const request = { source: { case: "tableId", value }, seat, language: spoken } as const;
    let furthest = 0;
    async function read(options: CallOptions): Promise<void> {
      for await (const { kind } of replays.streamReview(request, options)) {
        signal.throwIfAborted();
        if (kind.case === "hand") {
          furthest = Math.max(furthest, kind.value.judgedCount);
          setSoFar((before) => withHand(before, kind.value));
        } else if (kind.case === "done") {
          const { decisions = [], rules } = kind.value.review ?? {};
          setSoFar(({ total }) => ({ decisions, rules, total, done: kind.value }));
          return;
        }
      }
      throw new ConnectError("The review ended early.", Code.Unavailable);
    }
    // A long review outlasts `ask`'s patience, so it is asked again for as long as it gets further.
    for (;;) {
      const before = furthest;
      try {
        return await askToJudge(read, signal);
      } catch (error) {
        if (signal.aborted || furthest === before || !isTransient(error)) throw error;
      }
    }
  }

  const { error, retry } = useQuery(
    async (signal) => tableId && follow(tableId, signal),
    [tableId, spoken],
  );
  return { ...soFar, error, retry };
}
