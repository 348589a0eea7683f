import { CardText } from "../../cards/CardText";
import { CauseCode, type Comparison } from "../../gen/bura/v1/comparison_pb";
import { say } from "../../words";
import { change, measureName } from "../figures";

const FORCED = [CauseCode.FORCES_WIN, CauseCode.FORCES_DRAW];

/** What the better move gains and gives up. The sentence already says all of a lone cause. */
export function Causes({ comparison: { causes, givesUp, measure } }: { comparison: Comparison }) {
  const rows = [
    ...causes.map(({ text, worth }) => ({ text, worth })),
    ...givesUp.map(({ text, worth }) => ({ text, worth: -worth })),
  ];
  if (rows.length < 2) return null;
  // A forced result is the whole gap, and the causes after it only say how it comes about.
  const isForced = causes.some(({ code }) => FORCED.includes(code));
  return (
    <details class="causes">
      <summary>{say("advice.why.causes")}</summary>
      {!isForced && <small>{say("advice.why.worth", { measure: measureName(measure) })}</small>}
      <ul>
        {rows.map(({ text, worth }) => (
          <li key={text} class={worth < 0 ? "price" : ""}>
            <span>
              <CardText text={text} />
            </span>
            {!isForced && <b>{change(worth)}</b>}
          </li>
        ))}
      </ul>
    </details>
  );
}
