/** The terms that the player has chosen, as a request carries them. */

import { create, mergeFromBinary, toBinary } from "@bufbuild/protobuf";
import { type Rules, RulesSchema, Variant } from "../gen/bura/v1/game_pb";
import { pauseFactor, preferences } from "../preferences";
import { catalogue, fetchCatalogue, houseOptions } from "./catalogue";
import { houseRulesIn } from "./differences";

export const SUKHOI_SCORE = 7;

/** For showing. It lacks the house rules until the catalogue has come: ask with `termsToAsk`. */
export function chosenRules(variant = preferences.value.variant): Rules {
  const { target, sukhoi, house } = preferences.value;
  const rules = create(RulesSchema, { variant, target, sukhoi: sukhoi && target > SUKHOI_SCORE });
  for (const option of houseOptions()) {
    if (option.rules && house.includes(option.id) && option.variants.includes(variant)) {
      mergeFromBinary(RulesSchema, rules, toBinary(RulesSchema, option.rules));
    }
  }
  return rules;
}

export function cannotBeRated(rules: Rules): boolean {
  const isOtherTarget = catalogue.value?.ratedTargets.includes(rules.target) === false;
  return isOtherTarget || houseRulesIn(rules).length > 0;
}

export function computerTerms() {
  const computerPaceMs = Math.round(900 * pauseFactor.value);
  return { computerLevel: preferences.value.level, computerPaceMs };
}

export async function termsToAsk(signal?: AbortSignal) {
  if (preferences.value.house.length && !catalogue.value) await fetchCatalogue(signal);
  return { rules: chosenRules(), ...computerTerms() };
}

/** For an invitation or a challenge. */
export async function optionsToAsk() {
  const { turnSeconds, variant, public: isPublic } = preferences.value;
  const turnMs = turnSeconds * 1000;
  return {
    ...(await termsToAsk()),
    clock: turnMs ? { turnMs, reserveMs: 2 * turnMs } : undefined,
    public: isPublic,
    // Four players need time to choose partners, so their host starts the match.
    startWhenFull: variant !== Variant.TWO_VS_TWO,
  };
}
