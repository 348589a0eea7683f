import type { Advice, PointsCount } from "../gen/bura/v1/coach_pb";
import type { View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { Side } from "../table/Side";
import { sidesOf } from "../table/seating";
import { say } from "../words";
import type { AdviceProps } from "./advice";
import { CoachAway } from "./CoachAway";
import { doubt, outlook, percent } from "./figures";

/** The chances and the points taken. The last stay while the next are worked out. */
export function Outlook({ table, view, advice }: AdviceProps) {
  const { answer, latest, isAway, percentReady } = advice;
  const figures = answer ?? latest;
  if (isAway)
    return (
      <p class="quiet">
        <CoachAway percentReady={percentReady} />
      </p>
    );
  if (!figures) return null;
  return (
    <div class={answer ? "" : "stale"}>
      <Chances advice={figures} />
      <Counts {...{ table, view }} counts={figures.counts} />
    </div>
  );
}

function Chances({ advice }: { advice: Advice }) {
  return (
    <>
      <p class="figure">
        <span>{say("advice.handChance")}</span> <b class="large">{outlook(advice)}</b>
      </p>
      <div class="gauge" style={{ "--share": `${advice.winChance * 100}%` }} />
      <small class="doubt">{doubt(advice)}</small>
      <p class="figure">
        <span>{say("advice.matchChance")}</span> <b>{percent(advice.matchChance)}</b>
      </p>
    </>
  );
}

function Counts({ table, view, counts }: { table: Table; view: View; counts: PointsCount[] }) {
  return (
    <>
      <h3>{say("advice.pointsTaken")}</h3>
      {sidesOf(view).map((side) => {
        const count = counts[side];
        if (!count) return null;
        return (
          <p key={side} class="figure">
            <span>
              <Side {...{ table, view, side }} />
            </span>
            {!count.exact && (
              <small>
                {say("advice.seen", { points: count.seen })}
                {count.chanceOf31 !== undefined &&
                  ` · ${say("advice.chanceOf31", { chance: percent(count.chanceOf31) })}`}
              </small>
            )}
            <b>{count.exact ? count.seen : `≈ ${Math.round(count.expected)}`}</b>
          </p>
        );
      })}
    </>
  );
}
