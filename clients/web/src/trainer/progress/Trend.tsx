import { timestampDate } from "@bufbuild/protobuf/wkt";
import { useState } from "preact/hooks";
import type { MatchProgress } from "../../gen/bura/v1/progress_pb";
import { DecisionKind } from "../../gen/bura/v1/puzzle_pb";
import { link } from "../../route";
import { say, sayEnum } from "../../words";
import { dayText } from "../../words/formats";
import { KINDS } from "../puzzles/kinds";
import { Select } from "../Select";
import { givenAwayText } from "./given-away";

/** The scale ends at a multiple of this, so that its middle is a whole percent. */
const SCALE_STEP = 0.02;

/** A bar for each match, oldest first, which leads to its review. */
export function Trend({ matches }: { matches: MatchProgress[] }) {
  const [kind, setKind] = useState(DecisionKind.UNSPECIFIED);
  const bars = matches.flatMap(({ tableId, finishedAt, total, kinds }) => {
    const tally = kind ? kinds.find((each) => each.kind === kind) : total;
    const day = finishedAt ? dayText(timestampDate(finishedAt)) : "";
    return tally?.decisions ? [{ tableId, day, share: tally.givenAwayPerDecision }] : [];
  });
  const top = SCALE_STEP * Math.max(1, ...bars.map(({ share }) => Math.ceil(share / SCALE_STEP)));
  return (
    <section class="trend">
      <div class="row spread filters">
        <h2>{say("trainer.progress.overTime")}</h2>
        <Select
          label={say("trainer.puzzles.kind")}
          options={[0, ...Object.values(KINDS)].map((each) => [
            each,
            sayEnum("trainer.kinds", DecisionKind, each) || say("trainer.any"),
          ])}
          value={kind}
          onChange={setKind}
        />
      </div>
      <div class="plot">
        {[1, 0.5, 0].map((part) => (
          <span key={part} style={{ top: `${100 - 100 * part}%` }}>
            {Math.round(100 * top * part)}%
          </span>
        ))}
        {bars.map(({ tableId, day, share }) => {
          const text = `${day}: ${givenAwayText(share)}`;
          const style = { "--share": `${(100 * share) / top}%` };
          return (
            <a key={tableId} href={link("review", tableId)} title={text} style={style}>
              <span class="unseen">{text}</span>
            </a>
          );
        })}
      </div>
      <p class="row spread">
        <small>{bars[0]?.day}</small>
        {bars.at(-1)?.day !== bars[0]?.day && <small>{bars.at(-1)?.day}</small>}
      </p>
    </section>
  );
}
