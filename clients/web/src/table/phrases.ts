/** Quick phrases. They are sent in English, and each page shows them in its own language. */

import type { Table } from "../gen/bura/v1/table_pb";
import { say } from "../words";
import { englishTexts } from "../words/english";

const ENGLISH = englishTexts.table.phrases;
type Phrase = keyof typeof ENGLISH;
/** These react to no card, so they can tell a partner nothing. */
const COURTESIES: Phrase[] = ["hello", "goodLuck", "thanks", "goodGame"];
const REACTIONS: Phrase[] = ["wellPlayed", "oops"];

export function phrasesFor({ players }: Table) {
  const offered = players.length > 2 ? COURTESIES : [...COURTESIES, ...REACTIONS];
  return offered.map((each) => ({ sent: ENGLISH[each], shown: say(`table.phrases.${each}`) }));
}

export function inOwnLanguage(text: string): string {
  const phrase = [...COURTESIES, ...REACTIONS].find((each) => ENGLISH[each] === text);
  return phrase ? say(`table.phrases.${phrase}`) : text;
}
