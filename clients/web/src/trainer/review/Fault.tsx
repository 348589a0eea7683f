import { percent, reasonText } from "../../coach/figures";
import { type Decision, Label } from "../../gen/bura/v1/coach_pb";
import type { View } from "../../gen/bura/v1/game_pb";
import { MoveText } from "../../table/MoveText";
import { sayEnum, sayRich } from "../../words";

type Props = Pick<Decision, "label" | "givenAway" | "best" | "reason" | "playedReason"> & {
  view: View;
};

/** In brief, what a move gave away and what was better. */
export function Fault({ label, givenAway, best, reason, playedReason, view }: Props) {
  return (
    <div class="fault">
      <p>
        <b class={`label-${label}`}>
          {sayEnum("advice.labels", Label, label)} −{percent(givenAway)}
        </b>{" "}
        <small>{reasonText(playedReason, view)}</small>
      </p>
      <p>
        {sayRich("advice.bestMoveIs", { move: <MoveText move={best} view={view} /> })}{" "}
        <small>{reasonText(reason, view)}</small>
      </p>
    </div>
  );
}
