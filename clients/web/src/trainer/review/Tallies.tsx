import { signed } from "../../coach/figures";
import type { Decision, SideReview } from "../../gen/bura/v1/coach_pb";
import { say } from "../../words";
import { faultsOf } from "./verdicts";

const NAMES = ["inaccuracies", "mistakes", "blunders"] as const;

/** One seat's faults. Skill and luck need every move of the match, so `side` comes last. */
export function Tallies({ decisions, side }: { decisions: Decision[]; side?: SideReview }) {
  const labels = decisions.flatMap(faultsOf).map(({ verdict }) => verdict.label);
  return (
    <>
      <div class="tallies">
        {NAMES.map((name, index) => {
          const count = labels.filter((label) => label === index + 1).length;
          return (
            <p key={name}>
              <b class={`label-${index + 1}`}>{count}</b> {say(`advice.tallies.${name}`, { count })}
            </p>
          );
        })}
        {side && (
          <>
            <p>
              <b>{signed(side.skill, 1)}</b> {say("advice.tallies.skill")}
            </p>
            <p>
              <b>{signed(side.luck, 1)}</b> {say("advice.tallies.luck")}
            </p>
          </>
        )}
      </div>
      <p class="quiet">{side ? say("advice.skillAndLuck") : say("trainer.review.soFar")}</p>
      <p class="quiet">{say("trainer.review.scale")}</p>
    </>
  );
}
