import type { CallSum as Sum } from "../gen/bura/v1/coach_pb";
import { say } from "../words";
import { percent, signed } from "./figures";

/** Accept or fold, worked out. The score decides, so it comes before the sum for the stake alone. */
export function CallSum({ sum, winChance }: { sum: Sum; winChance: number }) {
  const { newStake, atThisScore: match } = sum;
  const rows = [
    [
      say("advice.sum.accept"),
      `${newStake} × (2 × ${percent(winChance, 1)} − 1) = ${signed(sum.acceptValue)}`,
    ],
    [say("advice.sum.fold"), signed(sum.foldValue, 0)],
    [say("advice.sum.needed"), `1 / (2 × ${newStake}) = ${percent(sum.threshold, 1)}`],
  ];
  return (
    <div class="call-sum">
      {match && (
        <p class="figure">
          <span>{say("advice.sum.neededAtThisScore")}</span> <b>{percent(match.threshold, 1)}</b>
        </p>
      )}
      <h3>{say("advice.sum.thisHand")}</h3>
      {rows.map(([name, value]) => (
        <p key={name} class="figure">
          <span>{name}</span> <b>{value}</b>
        </p>
      ))}
    </div>
  );
}
