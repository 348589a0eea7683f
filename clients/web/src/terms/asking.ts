/**
 * Asking for a match on the player's terms. A matchmaker from before house rules ignores them and
 * offers the standard game, so the rules that come back are compared before any seat is taken.
 */

import { create, mergeFromBinary, toBinary } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { RulesUnavailable } from "../api/refusals";
import { ask } from "../api/retrying";
import { tables } from "../api/services";
import { type Rules, RulesSchema, Variant } from "../gen/bura/v1/game_pb";
import type { Seating } from "../gen/bura/v1/matchmaker_pb";
import { preferences, slowness } from "../preferences";
import { catalogue, fetchCatalogue, houseOptions } from "./catalogue";
import { areSameRules, houseRulesIn } from "./differences";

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
  const computerPaceMs = Math.round(900 * slowness.value);
  return { computerLevel: preferences.value.level, computerPaceMs };
}

export async function termsToAsk(signal?: AbortSignal) {
  const { house } = preferences.value;
  if (house.length) {
    // Asked anew, since a queue tells its rules only once it has paired somebody with us.
    await fetchCatalogue(signal).catch((error) => {
      throw ConnectError.from(error).code === Code.Unimplemented ? new RulesUnavailable() : error;
    });
    const offered = houseOptions().map(({ id }) => id);
    if (!house.every((id) => offered.includes(id))) throw new RulesUnavailable();
  }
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
    needsPresence: true,
    allowClaims: true,
  };
}

/** Gives the table's id, or calls off a match on other rules before it is dealt. */
export async function tableOn(asked: Rules | undefined, seating?: Seating): Promise<string> {
  const tableId = seating?.tableId ?? "";
  if (areSameRules(asked, seating?.rules)) return tableId;
  // If this is lost, the table aborts by itself when nobody comes.
  await ask((options) => tables.resign({ tableId }, options)).catch(() => {});
  throw new RulesUnavailable();
}
