/** Dates and numbers go by the catalogue, since Chromium's `Intl` has no Georgian ones. */

import { say } from "./index";

export function dayText(date: Date): string {
  return say("game.day", {
    day: date.getDate(),
    month: date.getMonth() + 1,
    year: date.getFullYear(),
  });
}

export function numberText(whole: number): string {
  if (whole < 1000) return String(whole);
  const thousands = numberText(Math.floor(whole / 1000));
  return say("game.digitGroups", { thousands, rest: String(whole).slice(-3) });
}
