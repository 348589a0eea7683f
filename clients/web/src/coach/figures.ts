/** The coach's numbers, as people read them. */

import { type Advice, Certainty, type Reason, ReasonCode } from "../gen/bura/v1/coach_pb";
import type { View } from "../gen/bura/v1/game_pb";
import { houseBura } from "../table/move-words";
import { say, sayEnum } from "../words";

/** It never rounds to a certainty. */
export function percent(chance: number, decimals = 0): string {
  const step = 10 ** -decimals;
  if (chance > 0 && chance * 100 < step) return `<${step}%`;
  if (chance < 1 && chance * 100 > 100 - step) return `>${100 - step}%`;
  return `${Number((chance * 100).toFixed(decimals))}%`;
}

/** A chance to win the hand. A certain draw counts as half of one, but is not shown so. */
export function outlook({ winChance, drawChance }: Pick<Advice, "winChance" | "drawChance">) {
  return drawChance === 1 ? say("advice.certainDraw") : percent(winChance);
}

/** How far a figure can be trusted. A plain proof needs no remark. */
export function doubt({ certainty, uncertainty }: Advice): string {
  if (certainty === Certainty.PROVED_WITH_BEST_PLAY) return say("advice.withBestPlay");
  return uncertainty ? `± ${Math.max(1, Math.round(uncertainty * 100))}` : "";
}

export function signed(amount: number, decimals = 2): string {
  const size = Math.abs(amount).toFixed(decimals);
  return Number(size) === 0 ? size : `${amount < 0 ? "−" : "+"}${size}`;
}

export function reasonText(reason: Reason | undefined, view: View): string {
  if (!reason) return "";
  const { code, points, trumps, chance, threshold } = reason;
  const bura = code === ReasonCode.WINS_AT_ONCE && houseBura(view);
  if (bura) return say(`house.buras.${bura}.wins`);

  const decimals = Number(threshold > 0 && percent(chance) === percent(threshold));
  return sayEnum("reasons", ReasonCode, code, {
    chance: percent(chance, decimals),
    threshold: percent(threshold, decimals),
    points,
    trumps,
  });
}
