import { signed } from "../../coach/figures";
import type { PuzzleStanding } from "../../gen/bura/v1/puzzle_pb";
import { trainerWords } from "../words";

/** A server with no archive gives no standing. */
export function Standing({ standing, change }: { standing?: PuzzleStanding; change?: number }) {
  const t = trainerWords.value.puzzles;
  if (!standing) return <small class="standing">{t.noRating}</small>;
  return (
    <p class="standing rating-change">
      {t.rating} <b>{standing.rating}</b>{" "}
      {change !== undefined && <b class={change < 0 ? "down" : "up"}>{signed(change, 0)}</b>}{" "}
      {standing.tried > 0 && <small>{t.solvedOf(standing.solved, standing.tried)}</small>}
    </p>
  );
}
