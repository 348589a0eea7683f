import type { LossCause } from "../../gen/bura/v1/progress_pb";
import { link } from "../../route";
import { say } from "../../words";
import { linkToMistake } from "../replay/place";

const CAUSES_OPEN = 3;

/** Why the player's faults were faults, the costliest cause first, and how to practise each. */
export function ByCause({ causes }: { causes: LossCause[] }) {
  if (!causes.length) return null;
  const most = Math.max(...causes.map(({ tally }) => tally?.givenAway ?? 0)) || 1;
  return (
    <section class="by-cause">
      <h2>{say("trainer.progress.byCause")}</h2>
      <p class="quiet">{say("trainer.progress.inHands")}</p>
      {causes.map(({ tally, title, advice, lessonId, lessonTitle, puzzleCount }, rank) => {
        const { causeId = "", count = 0, givenAway = 0, worst } = tally ?? {};
        return (
          <details key={causeId} open={rank < CAUSES_OPEN}>
            <summary>
              <b>{title}</b>{" "}
              <small>{say("trainer.progress.cost", { count, hands: givenAway.toFixed(2) })}</small>
              <span class="gauge" style={{ "--share": `${(100 * givenAway) / most}%` }} />
            </summary>
            <p>{advice}</p>
            <div class="row filling">
              {puzzleCount > 0 && (
                <a
                  class={`button ${rank ? "" : "primary"}`}
                  href={link("puzzles", "cause", causeId)}
                >
                  {say("trainer.progress.puzzles", { count: puzzleCount })}
                </a>
              )}
              {lessonId && (
                <a class="button" href={link("lesson", lessonId)}>
                  {say("trainer.progress.lesson", { title: lessonTitle })}
                </a>
              )}
              {worst && (
                <a class="button" href={linkToMistake(worst)}>
                  {say("trainer.progress.worst")}
                </a>
              )}
            </div>
          </details>
        );
      })}
    </section>
  );
}
