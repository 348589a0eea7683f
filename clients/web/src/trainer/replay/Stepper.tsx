import type { ReplayHand } from "../../gen/bura/v1/replay_pb";
import { useKeys } from "../../input/keys";
import { say } from "../../words";
import type { Place } from "./place";

interface Props {
  hands: ReplayHand[];
  place: Place;
  onGo(place: Place): void;
}

export function Stepper({ hands, place, onGo }: Props) {
  const { hand, moves } = place;
  const lastOf = (number: number) => hands[number - 1]?.moveCount ?? 0;
  const to = (number: number, made: number) =>
    hands[number - 1] && (number !== hand || made !== moves)
      ? () => onGo({ ...place, hand: number, moves: made })
      : undefined;
  const steps = [
    [
      "Home",
      say("trainer.replay.handBack"),
      "M5 4v12M15 4l-7 6 7 6",
      to(moves ? hand : hand - 1, 0),
    ],
    [
      "ArrowLeft",
      say("trainer.replay.back"),
      "M13 4l-7 6 7 6",
      moves ? to(hand, moves - 1) : to(hand - 1, lastOf(hand - 1)),
    ],
    [
      "ArrowRight",
      say("trainer.replay.forward"),
      "M7 4l7 6-7 6",
      moves < lastOf(hand) ? to(hand, moves + 1) : to(hand + 1, 0),
    ],
    [
      "End",
      say("trainer.replay.handForward"),
      "M15 4v12M5 4l7 6-7 6",
      to(hand + 1, 0) ?? to(hand, lastOf(hand)),
    ],
  ] as const;
  useKeys(Object.fromEntries(steps.map(([key, , , go]) => [key, go])));
  return (
    <div class="actions stepper">
      {steps.map(([key, label, icon, go]) => (
        <button
          key={key}
          type="button"
          aria-label={label}
          aria-keyshortcuts={key}
          title={label}
          disabled={!go}
          onClick={go}
        >
          <svg viewBox="0 0 20 20" aria-hidden="true">
            <path d={icon} />
          </svg>
        </button>
      ))}
    </div>
  );
}
