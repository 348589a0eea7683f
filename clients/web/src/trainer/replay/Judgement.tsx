/** What the review says of a replay's position, for the seat that it is seen from. */

import { percent } from "../../coach/figures";
import type { View } from "../../gen/bura/v1/game_pb";
import type { Table } from "../../gen/bura/v1/table_pb";
import { seatName } from "../../parts/names";
import { MoveText } from "../../table/MoveText";
import { say, sayRich } from "../../words";
import { FaultName, Faults } from "../review/Faults";
import { Graph } from "../review/Graph";
import { ReviewStatus } from "../review/ReviewStatus";
import { keyOf, type Review } from "../review/use-review";
import { faultsOf } from "../review/verdicts";
import { type Place, placeBefore } from "./place";

interface Props {
  table: Table;
  view: View;
  review: Review;
  place: Place;
  onGo(place: Place): void;
}

/** The move that comes next. Another seat's would tell of its cards, so it needs them open. */
function nextDecision({ review, place }: Props) {
  const next = review.decisions.find(
    ({ hand, number }) => hand === place.hand && number === place.moves + 1,
  );
  return next?.seat === place.seat || place.isOpen ? next : undefined;
}

export function Judgement(props: Props) {
  const { table, view } = props;
  const next = nextDecision(props);
  if (!next) return null;
  return (
    <div class="judgement">
      <p class="figure">
        <span>
          <bdi>{seatName(table, next.seat)}</bdi> · {say("advice.handChance")}
        </span>
        <b>{percent(next.winChance)}</b>
      </p>
      <p class="row">
        <span>
          {sayRich("trainer.replay.next", { move: <MoveText move={next.move} view={view} /> })}
        </span>
        {faultsOf(next).map((fault) => (
          <FaultName key={fault.of} fault={fault} />
        ))}
      </p>
    </div>
  );
}

/** It goes under the graph, which would otherwise jump from move to move. */
export function NextFaults(props: Props) {
  const next = nextDecision(props);
  if (!next?.label) return null;
  return (
    <section class="panel">
      <Faults key={keyOf(next)} decision={next} />
    </section>
  );
}

export function Timeline({ review, place, onGo }: Props) {
  const decisions = review.decisions.filter(({ seat }) => seat === place.seat);
  const current = decisions.findLast(
    ({ hand, number }) => hand < place.hand || (hand === place.hand && number <= place.moves + 1),
  );
  return (
    <>
      <Graph
        decisions={decisions}
        current={current ?? decisions[0]}
        isTimeline
        onPick={(decision) => onGo({ ...place, ...placeBefore(decision) })}
      />
      <ReviewStatus review={review} />
    </>
  );
}
