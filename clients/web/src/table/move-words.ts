/** Naming moves and calls. A bura goes by the hand that is put down: a molodka, or three aces. */

import { BuraKind, HandEnd, Verb } from "../gen/bura/v1/game_pb";
import { say, sayEnum, sayEnumIfAny } from "../words";

const CALLS = ["davi", "se", "chari", "panji", "shashi"] as const;

/** A view, or a line of the list of moves. */
type Context = { buraKind?: BuraKind } | undefined;

/** Undefined for a bura of trumps, which has the usual words. */
export function houseBura(context: Context) {
  if (context?.buraKind === BuraKind.MOLODKA) return "MOLODKA";
  return context?.buraKind === BuraKind.THREE_ACES ? "THREE_ACES" : undefined;
}

/** Empty for a stake that nobody calls. */
export function callName(stake: number): string {
  const call = CALLS[stake - 2];
  return call ? say(`game.calls.${call}`) : "";
}

export function shoutedCall(stake: number): string {
  return say("game.shoutedCall", { call: callName(stake) });
}

/** As on a button: "Lead". */
export function verbName(verb: Verb, context: Context): string {
  const bura = verb === Verb.BURA && houseBura(context);
  return bura ? say(`house.buras.${bura}.name`) : sayEnum("game.verbs", Verb, verb);
}

/** Under the cards that were laid: "leads". */
export function verbTag(verb: Verb, context: Context): string {
  const bura = verb === Verb.BURA && houseBura(context);
  return bura ? say(`house.buras.${bura}.tag`) : sayEnum("game.tags", Verb, verb);
}

/** What a player says aloud with the move, if anything: "I fold". */
export function exclamation(verb: Verb, context: Context): string {
  const bura = verb === Verb.BURA && houseBura(context);
  return bura ? say(`house.buras.${bura}.said`) : sayEnumIfAny("game.said", Verb, verb);
}

export function handEndText(end: HandEnd, context: Context): string {
  const bura = end === HandEnd.BURA && houseBura(context);
  return bura ? say(`house.buras.${bura}.name`) : sayEnum("game.handEnds", HandEnd, end);
}

export function buraHeldText(context: Context): string {
  const bura = houseBura(context);
  return bura ? say(`house.buras.${bura}.held`) : say("table.youHoldBura");
}
