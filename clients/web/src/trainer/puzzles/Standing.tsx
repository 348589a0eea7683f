import { signed } from "../../coach/figures";
import type { PuzzleStanding } from "../../gen/bura/v1/puzzle_pb";
import { say } from "../../words";

/** There is no standing while the database is away. */
export function Standing({ standing, change }: { standing?: PuzzleStanding; change?: number }) {
  if (!standing) return <small class="standing">{say("trainer.puzzles.noRating")}</small>;
  return (
    <p class="standing rating-change">
      {say("trainer.puzzles.rating")} <b>{standing.rating}</b>{" "}
      {change !== undefined && <b class={change < 0 ? "down" : "up"}>{signed(change, 0)}</b>}{" "}
      {standing.tried > 0 && (
        <small>
          {say("trainer.puzzles.solvedOf", { solved: standing.solved, tried: standing.tried })}
        </small>
      )}
    </p>
  );
}
