import type { CallSum as Sum } from "../gen/bura/v1/coach_pb";
import { words } from "../words";
import { percent, signed } from "./figures";

/** Accept or fold, worked out: for this hand alone, then at this score. */
export function CallSum({ sum, winChance }: { sum: Sum; winChance: number }) {
  const w = words.value;
  const { newStake, atThisScore: match } = sum;
  const rows = [
    [w.sum.accept, `${newStake} × (2 × ${percent(winChance, 1)} − 1) = ${signed(sum.acceptValue)}`],
    [w.sum.fold, signed(sum.foldValue, 0)],
    [w.sum.needed, `1 / (2 × ${newStake}) = ${percent(sum.threshold, 1)}`],
    ...(match ? [[w.sum.neededAtThisScore, percent(match.threshold, 1)]] : []),
  ];
  return (
    <div class="call-sum">
      <h3>{w.sum.thisHand}</h3>
      {rows.map(([name, value]) => (
        <p key={name} class="figure">
          <span>{name}</span> <b>{value}</b>
        </p>
      ))}
    </div>
  );
}
