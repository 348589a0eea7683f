import { type Decision, Label } from "../../gen/bura/v1/coach_pb";
import { say, sayEnum } from "../../words";

interface Props {
  decisions: Decision[];
  current: Decision | undefined;
  onPick(decision: Decision): void;
  /** With it, a line marks `current`, and a press anywhere picks the nearest decision, not the nearest mistake. */
  isTimeline?: boolean;
}

/** One seat's chances through the match, as that seat could judge them. */
export function Graph({ decisions, current, onPick, isTimeline }: Props) {
  const x = (index: number) => (decisions.length > 1 ? (100 * index) / (decisions.length - 1) : 50);
  const y = (chance: number) => 100 - 100 * chance;
  const startsHand = (index: number) => decisions[index]?.hand !== decisions[index - 1]?.hand;
  const trace = (chanceAt: (decision: Decision) => number, breaksAt: (index: number) => boolean) =>
    decisions.map((each, i) => `${breaksAt(i) ? "M" : "L"}${x(i)} ${y(chanceAt(each))}`).join("");
  const match = trace(
    (each) => each.matchChance,
    (index) => index === 0,
  );
  const dividers = decisions.map((_, i) => (i && startsHand(i) ? `M${x(i - 0.5)} 0V100` : ""));
  const now = isTimeline && current ? x(decisions.indexOf(current)) : undefined;
  function pickAt({ clientX, currentTarget }: PointerEvent) {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    const place = ((clientX - left) / width) * (decisions.length - 1);
    const distance = (decision: Decision) => Math.abs(decisions.indexOf(decision) - place);
    const [nearest] = decisions
      .filter(({ label }) => isTimeline || label !== Label.UNSPECIFIED)
      .sort((one, other) => distance(one) - distance(other));
    if (nearest) onPick(nearest);
  }
  return (
    <figure class="graph">
      <div class="plot">
        <svg
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          role="img"
          aria-label={say("advice.graphLabel")}
          onPointerUp={pickAt}
        >
          <path class="grid" d={`M0 0H100M0 50H100M0 100H100${dividers.join("")}`} />
          <path class="area" d={match && `${match}V50H${x(0)}Z`} />
          <path class="hand-line" d={trace((each) => each.winChance, startsHand)} />
          <path class="match-line" d={match} />
          {now !== undefined && <path class="now" d={`M${now} 0V100`} />}
        </svg>
        {[1, 0.5, 0].map((chance) => (
          <span key={chance} style={{ top: `${y(chance)}%` }}>
            {chance * 100}%
          </span>
        ))}
        {decisions.map(
          (decision, index) =>
            decision.label !== Label.UNSPECIFIED && (
              <button
                key={decision}
                type="button"
                class={`mark label-${decision.label}`}
                style={{ left: `${x(index)}%`, top: `${y(decision.winChance)}%` }}
                aria-label={`${sayEnum("advice.labels", Label, decision.label)}, ${say("table.handNumber", { number: decision.hand })}`}
                aria-pressed={decision === current}
                onClick={() => onPick(decision)}
              />
            ),
        )}
      </div>
      <figcaption>
        <span class="match-line">{say("advice.matchChance")}</span>
        <span class="hand-line">{say("advice.handChance")}</span>
      </figcaption>
    </figure>
  );
}
