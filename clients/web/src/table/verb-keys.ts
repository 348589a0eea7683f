import { Verb } from "../gen/bura/v1/game_pb";

export const VERB_KEYS: Record<number, string> = {
  [Verb.LEAD]: "L",
  [Verb.BEAT]: "B",
  [Verb.THROW]: "T",
  [Verb.BURA]: "U",
  [Verb.MALYUTKA]: "M",
  [Verb.DECLARE]: "D",
  [Verb.RAISE]: "R",
  [Verb.ACCEPT]: "A",
  [Verb.FOLD]: "F",
};
