import type { DecisionTally } from "../../gen/bura/v1/progress_pb";
import { DecisionKind } from "../../gen/bura/v1/puzzle_pb";
import { say, sayEnum } from "../../words";
import { linkToPuzzlesOf } from "../puzzles/kinds";
import { givenAwayText } from "./given-away";

export function ByKind({ kinds, weakest }: { kinds: DecisionTally[]; weakest: DecisionKind }) {
  const most = Math.max(...kinds.map((each) => each.givenAwayPerDecision)) || 1;
  return (
    <section class="by-kind">
      <h2>{say("trainer.progress.byKind")}</h2>
      {kinds.map(({ kind, decisions, givenAwayPerDecision: share }) => (
        <div key={kind} class={kind === weakest ? "worst" : ""}>
          <p class="figure">
            <a href={linkToPuzzlesOf(kind)}>{sayEnum("trainer.kinds", DecisionKind, kind)}</a>
            <small>{say("trainer.progress.decisions", { count: decisions })}</small>
            <b>{decisions ? givenAwayText(share) : "–"}</b>
          </p>
          <div class="gauge" style={{ "--share": `${(100 * share) / most}%` }} />
        </div>
      ))}
    </section>
  );
}
