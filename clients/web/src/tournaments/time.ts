/** Tournaments run by the server's clock, which the device's may be far from. */

import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { minutesText } from "../parts/durations";
import { say } from "../words";
import { dayText } from "../words/formats";

const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

export const msOf = (time: Timestamp | undefined) => (time ? timestampMs(time) : 0);

/** Gives the server's time in milliseconds. */
export type ServerClock = () => number;

/** Call it as soon as `now` has come. */
export function clockFrom(now: Timestamp | undefined): ServerClock {
  const ahead = msOf(now) - performance.now();
  return () => performance.now() + ahead;
}

/** As "4:05", "1:04:05" or "2 d 3 h", rounded up. */
export function timeLeftText(exactMs: number): string {
  const ms = Math.max(0, Math.ceil(exactMs / 1000) * 1000);
  const hours = Math.floor(ms / HOUR_MS);
  if (ms >= DAY_MS)
    return say("tournaments.days", { days: Math.floor(hours / 24), hours: hours % 24 });
  return hours ? `${hours}:${minutesText(ms % HOUR_MS).padStart(5, "0")}` : minutesText(ms);
}

/** As "1 h 30 min". */
export function lengthText(seconds: number): string {
  const parts = [
    ["hours", Math.floor(seconds / 3600)],
    ["minutes", Math.floor(seconds / 60) % 60],
    ["seconds", seconds % 60],
  ] as const;
  return parts
    .filter(([, count]) => count)
    .map(([unit, count]) => say(`tournaments.units.${unit}`, { count }))
    .join(" ");
}

/** In the device's time zone. */
export function dateText(time: Timestamp | undefined): string {
  const date = new Date(msOf(time));
  return `${dayText(date)}, ${date.toTimeString().slice(0, 5)}`;
}
