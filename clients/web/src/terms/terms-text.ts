import { type Clock, type Rules, Variant } from "../gen/bura/v1/game_pb";
import type { TableOptions } from "../gen/bura/v1/invitation_pb";
import { say, sayEnum } from "../words";
import { houseRulesIn } from "./differences";

/** Without the house rules, for where they are listed beside it. */
export function basicTermsText(rules: Rules | undefined, isRated = false): string {
  if (!rules) return "";
  const terms = [
    sayEnum("game.variants", Variant, rules.variant),
    say("game.toTarget", { target: rules.target || 11 }),
  ];
  const extras = [
    rules.sukhoi && say("game.sukhoi"),
    rules.noRaises && say("game.noRaises"),
    isRated && say("game.rated"),
  ];
  return [...terms, ...extras].filter(Boolean).join(" · ");
}

/** House rules are named, or only counted if there are more than `mostNamed`. */
export function termsText(rules: Rules | undefined, isRated = false, mostNamed = Infinity): string {
  const titles = houseRulesIn(rules).map(({ title }) => title);
  const house = titles.length > mostNamed ? [say("house.count", { count: titles.length })] : titles;
  return [basicTermsText(rules, isRated), ...house].join(" · ");
}

export function clockText(clock: Clock | undefined): string {
  return clock
    ? say("social.clock", { turn: clock.turnMs / 1000, reserve: clock.reserveMs / 1000 })
    : say("social.noClock");
}

export function optionsText(options: TableOptions | undefined): string {
  return `${termsText(options?.rules, options?.rated)} · ${clockText(options?.clock)}`;
}
