/** The coach's numbers, as people read them. */

import {
  type Advice,
  Certainty,
  type Cost,
  type Reason,
  ReasonCode,
} from "../gen/bura/v1/coach_pb";
import { Measure } from "../gen/bura/v1/comparison_pb";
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
  if (!uncertainty) return "";
  return say("advice.margin", { margin: Math.max(1, Math.round(uncertainty * 100)) });
}

export function measureName(measure: Measure): string {
  return measure === Measure.MATCH ? say("advice.matchChance") : say("advice.handChance");
}

/** A difference of two chances, in the whole percents that a label follows from. */
export function change(by: number): string {
  const size = Math.abs(by) * 100;
  const shown = size < 0.95 ? size.toFixed(1) : Math.min(Math.round(size), size < 100 ? 99 : 100);
  return `${by < 0 ? "−" : "+"}${shown}%`;
}

export function lossText({ measure, givenAway }: Cost): string {
  return `${measureName(measure)}: ${change(-givenAway)}`;
}

/** A call moves the chance of the match so little that it needs a decimal. */
export function chanceText({ measure, chance }: Cost): string {
  return `${measureName(measure)}: ${percent(chance, Number(measure === Measure.MATCH))}`;
}

/** They get a decimal where whole percents would not differ by the gap that is shown with them. */
export function chancePair(better: number, worse: number, gap: number): string[] {
  const whole = (chance: number) => Math.round(chance * 100);
  const decimals = Number(whole(better) - whole(worse) !== whole(gap) || (gap > 0 && gap < 0.0095));
  return [percent(better, decimals), percent(worse, decimals)];
}

export function signed(amount: number, decimals = 2): string {
  const size = Math.abs(amount).toFixed(decimals);
  return Number(size) === 0 ? size : `${amount < 0 ? "−" : "+"}${size}`;
}

/** Whether the answer to a call would be the other one at a level score. */
export function isForTheScore(reason: Reason | undefined): boolean {
  const code = reason?.code;
  return code === ReasonCode.ACCEPT_FOR_THE_SCORE || code === ReasonCode.FOLD_FOR_THE_SCORE;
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
