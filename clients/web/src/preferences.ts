/** The player's choices, kept in this browser. */

import { computed, signal } from "@preact/signals";
import { Level, Variant } from "./gen/bura/v1/game_pb";
import { load, save } from "./saved";
import { bestLanguage, site } from "./site";

const KEY = "bura.preferences";

export const VARIANTS = [Variant.THREE_CARD, Variant.FIVE_CARD, Variant.TWO_VS_TWO] as const;

/** What each may be. The first is the default, unless the site has another. */
export const CHOICES = {
  variant: VARIANTS,
  sukhoi: [false, true],
  level: [Level.NORMAL, Level.EASY, Level.STRONG],
  pace: ["normal", "relaxed", "quick"],
  rated: [false, true],
  public: [false, true],
  listed: [false, true],
  bots: [false, true],
  /** For friends and challenges. 0 is no clock. */
  turnSeconds: [0, 15, 30, 60],
  coach: [true, false],
  tutor: ["always", "mistakes", "count"],
  sound: [true, false],
  /** Whether a press is ignored if its control has only just come. */
  guardsPresses: [true, false],
} as const;

export type Preferences = { [Name in keyof typeof CHOICES]: (typeof CHOICES)[Name][number] } & {
  /** A code such as "ka". It is always one that the site offers. */
  language: string;
  target: number;
  /** House rules, as flags write them: "deck=36". Each counts in the variants that take it. */
  house: string[];
};

function loadPreferences(): Preferences {
  const saved: Record<string, unknown> = { ...site.match, ...load(KEY) };
  const entries = Object.entries(CHOICES).map(([name, allowed]: [string, readonly unknown[]]) => [
    name,
    allowed.includes(saved[name]) ? saved[name] : allowed[0],
  ]);
  // Which targets and house rules there are is for the server to say.
  const { language, target, house } = saved;
  return {
    ...Object.fromEntries(entries),
    language: bestLanguage([String(language), ...navigator.languages]),
    target:
      typeof target === "number" && /^[1-9]\d?$/.test(String(target)) ? target : site.match.target,
    house: Array.isArray(house) ? house.filter((id) => typeof id === "string") : [],
  };
}

export const preferences = signal(loadPreferences());

export function prefer(changes: Partial<Preferences>): void {
  preferences.value = { ...loadPreferences(), ...changes };
  save(KEY, preferences.value);
}

addEventListener("storage", ({ key }) => {
  if (key === KEY) preferences.value = loadPreferences();
});

/** Multiplies every pause at the table, the computer's included. */
export const pauseFactor = computed(
  () => ({ relaxed: 1.6, normal: 1, quick: 0.3 })[preferences.value.pace],
);
