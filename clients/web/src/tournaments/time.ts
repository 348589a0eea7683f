/** Tournaments run by the server's clock, which the device's may be far from. */

import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { minutesText } from "../parts/durations";
import { words } from "../words";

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
  if (ms >= DAY_MS) return words.value.tournaments.days(Math.floor(hours / 24), hours % 24);
  return hours ? `${hours}:${minutesText(ms % HOUR_MS).padStart(5, "0")}` : minutesText(ms);
}

/** As "1 h 30 min". */
export function lengthText(seconds: number): string {
  const { units } = words.value.tournaments;
  const counts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return counts.flatMap((count, n) => (count ? [`${count}\u00a0${units[n]}`] : [])).join(" ");
}

/** In the device's time zone. */
export function dateText(time: Timestamp | undefined): string {
  const date = new Date(msOf(time));
  return `${words.value.day(date)}, ${date.toTimeString().slice(0, 5)}`;
}
