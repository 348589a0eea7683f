/** The coach's numbers, as people read them. */

import { type Reason, ReasonCode } from "../gen/bura/v1/coach_pb";
import type { View } from "../gen/bura/v1/game_pb";
import { words } from "../words";

export function percent(chance: number, decimals = 0): string {
  return `${Number((chance * 100).toFixed(decimals))}%`;
}

export function signed(amount: number, decimals = 2): string {
  const size = Math.abs(amount).toFixed(decimals);
  return Number(size) === 0 ? size : `${amount < 0 ? "−" : "+"}${size}`;
}

export function reasonText(reason: Reason | undefined, view: View): string {
  if (!reason) return "";
  const { code, points, trumps, text } = reason;
  const ownName = code === ReasonCode.WINS_AT_ONCE && words.value.house.buras[view.buraKind];
  if (ownName) return ownName.wins;
  const figures = { chance: percent(reason.chance), threshold: percent(reason.threshold) };
  const sentence = words.value.reasons[code]?.({ ...figures, points, trumps });
  return sentence ?? `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
