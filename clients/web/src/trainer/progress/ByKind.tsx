import type { DecisionTally } from "../../gen/bura/v1/progress_pb";
import type { DecisionKind } from "../../gen/bura/v1/puzzle_pb";
import { linkToPuzzlesOf } from "../puzzles/kinds";
import { trainerWords } from "../words";

export function ByKind({ kinds, weakest }: { kinds: DecisionTally[]; weakest: DecisionKind }) {
  const t = trainerWords.value;
  const most = Math.max(...kinds.map((each) => each.givenAwayPerDecision)) || 1;
  return (
    <section class="by-kind">
      <h2>{t.progress.byKind}</h2>
      {kinds.map(({ kind, decisions, givenAwayPerDecision: share }) => (
        <div key={kind} class={kind === weakest ? "worst" : ""}>
          <p class="figure">
            <a href={linkToPuzzlesOf(kind)}>{t.kinds[kind]}</a>
            <small>{t.progress.decisions(decisions)}</small>
            <b>{decisions ? t.progress.perDecision(share) : "–"}</b>
          </p>
          <div class="gauge" style={{ "--share": `${(100 * share) / most}%` }} />
        </div>
      ))}
    </section>
  );
}
