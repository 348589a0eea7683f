import type { Clock, Rules } from "../gen/bura/v1/game_pb";
import type { TableOptions } from "../gen/bura/v1/invitation_pb";
import { words } from "../words";
import { houseRulesIn } from "./differences";

/** Without the house rules, for where they are listed beside it. */
export function basicTermsText(rules: Rules | undefined, isRated = false): string {
  if (!rules) return "";
  const w = words.value;
  const terms = [w.variants[rules.variant], w.toTarget(rules.target || 11)];
  const extras = [rules.sukhoi && w.sukhoi, rules.noRaises && w.noRaises, isRated && w.rated];
  return [...terms, ...extras].filter(Boolean).join(" · ");
}

/** House rules are named, or only counted if there are more than `mostNamed`. */
export function termsText(rules: Rules | undefined, isRated = false, mostNamed = Infinity): string {
  const titles = houseRulesIn(rules).map(({ title }) => title);
  const house = titles.length > mostNamed ? [words.value.house.count(titles.length)] : titles;
  return [basicTermsText(rules, isRated), ...house].join(" · ");
}

export function clockText(clock: Clock | undefined): string {
  const w = words.value.social;
  return clock ? w.clock(clock.turnMs / 1000, clock.reserveMs / 1000) : w.noClock;
}

export function optionsText(options: TableOptions | undefined): string {
  return `${termsText(options?.rules, options?.rated)} · ${clockText(options?.clock)}`;
}
