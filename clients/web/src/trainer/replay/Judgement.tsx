/** What the review says of a replay's position, for the seat that it is seen from. */

import { percent } from "../../coach/figures";
import type { ReviewMatchResponse } from "../../gen/bura/v1/coach_pb";
import type { View } from "../../gen/bura/v1/game_pb";
import type { Table } from "../../gen/bura/v1/table_pb";
import { seatName } from "../../parts/names";
import { Awaiting } from "../../parts/Problem";
import { MoveText } from "../../table/MoveText";
import { say, sayRich } from "../../words";
import { Fault } from "../review/Fault";
import { Graph } from "../review/Graph";
import { type Place, placeBefore } from "./place";

interface Props {
  table: Table;
  view: View;
  review: ReviewMatchResponse | undefined;
  place: Place;
  onGo(place: Place): void;
}

/** The move that comes next. Another seat's would tell of its cards, so it needs them open. */
export function Judgement({ table, view, review, place }: Props) {
  const next = review?.decisions.find(
    ({ hand, number }) => hand === place.hand && number === place.moves + 1,
  );
  if (!next || (next.seat !== place.seat && !place.isOpen)) return null;
  return (
    <div class="judgement">
      <p class="figure">
        <span>
          <bdi>{seatName(table, next.seat)}</bdi> · {say("advice.handChance")}
        </span>
        <b>{percent(next.winChance)}</b>
      </p>
      <p>{sayRich("trainer.replay.next", { move: <MoveText move={next.move} view={view} /> })}</p>
      {next.label > 0 && <Fault {...next} view={view} />}
    </div>
  );
}

export function Timeline({ review, error, place, onGo }: Props & { error: unknown }) {
  if (!review) return <Awaiting error={error} text={say("advice.reviewing")} />;
  const decisions = review.decisions.filter(({ seat }) => seat === place.seat);
  const current = decisions.findLast(
    ({ hand, number }) => hand < place.hand || (hand === place.hand && number <= place.moves + 1),
  );
  return (
    <>
      {!review.complete && <p class="problem">{say("advice.reviewCutShort")}</p>}
      <Graph
        decisions={decisions}
        current={current ?? decisions[0]}
        isTimeline
        onPick={(decision) => onGo({ ...place, ...placeBefore(decision) })}
      />
    </>
  );
}
