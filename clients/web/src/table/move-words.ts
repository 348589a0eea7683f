/** The move bura goes by the name of the hand that is put down: a molodka, or three aces. */

import { type BuraKind, HandEnd, Verb } from "../gen/bura/v1/game_pb";
import { words } from "../words";

/** The page's words for moves, as they are said in `view`. */
export function moveWords(view: { buraKind?: BuraKind } | undefined) {
  const { verbs, tags, said, handEnds, youHoldBura, house } = words.value;
  const own = house.buras[view?.buraKind ?? 0];
  if (!own) return { verbs, tags, said, handEnds, youHoldBura };
  return {
    verbs: { ...verbs, [Verb.BURA]: own.name } as typeof verbs,
    tags: { ...tags, [Verb.BURA]: own.tag } as typeof tags,
    said: { ...said, [Verb.BURA]: `${own.name}!` } as typeof said,
    handEnds: { ...handEnds, [HandEnd.BURA]: own.name } as typeof handEnds,
    youHoldBura: own.held,
  };
}
