import { Problem } from "../../parts/Problem";
import { say } from "../../words";
import type { Review } from "./use-review";

/** Whatever keeps the review on show from being the whole of one, and up to date. */
export function ReviewStatus({
  review: { decisions, total, done, error, retry },
}: {
  review: Review;
}) {
  const judged = decisions.length;
  return (
    <>
      <Problem {...{ error, retry }} />
      {/* The bar stays once it is full, so that the page does not jump under the reader. */}
      {(total ? !done?.outdated : !done && !error) && (
        <label class="judging">
          <small>
            {total ? say("trainer.review.judged", { judged, total }) : say("advice.reviewing")}
          </small>
          <progress max={total} value={total && judged} />
        </label>
      )}
      {done?.review?.complete === false && <p class="problem">{say("advice.reviewCutShort")}</p>}
      {done?.outdated && <p class="quiet">{say("trainer.review.outdated")}</p>}
    </>
  );
}
