/** The coach's numbers, as people read them. */

import type { Reason } from "../gen/bura/v1/coach_pb";
import { words } from "../words";

export function percent(chance: number, decimals = 0): string {
  return `${Number((chance * 100).toFixed(decimals))}%`;
}

export function signed(amount: number, decimals = 2): string {
  const size = Math.abs(amount).toFixed(decimals);
  return Number(size) === 0 ? size : `${amount < 0 ? "−" : "+"}${size}`;
}

export function reasonText(reason: Reason | undefined): string {
  if (!reason) return "";
  const { code, points, trumps, text } = reason;
  const figures = { chance: percent(reason.chance), threshold: percent(reason.threshold) };
  const sentence = words.value.reasons[code]?.({ ...figures, points, trumps });
  return sentence ?? `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
