/** Every language's texts by id, as ICU messages. More may be added while the page is open. */

import { signal } from "@preact/signals";
import { IntlMessageFormat } from "intl-messageformat";
import { ENGLISH, englishTexts } from "./english";

export interface TextTree {
  [key: string]: string | TextTree;
}

const byLanguage = signal<ReadonlyMap<string, ReadonlyMap<string, string>>>(new Map());
const parsed = new Map<string, IntlMessageFormat>();

/** The one that is spoken now. */
export const language = signal(ENGLISH);

export function flattened(tree: TextTree, prefix = ""): [id: string, text: string][] {
  return Object.entries(tree).flatMap(([key, value]) =>
    typeof value === "string" ? [[prefix + key, value]] : flattened(value, `${prefix}${key}.`),
  );
}

/** `tree` is by area, or by whole ids. A text replaces any earlier one with its id. */
export function addTexts(code: string, tree: TextTree): void {
  const known = byLanguage.peek();
  const texts = new Map([...(known.get(code) ?? []), ...flattened(tree)]);
  byLanguage.value = new Map(known).set(code, texts);
}

/** Our own English, which gives way to a host's corrections whichever comes first. */
export function addEnglish(tree: TextTree): void {
  const known = byLanguage.peek();
  const texts = new Map([...flattened(tree), ...(known.get(ENGLISH) ?? [])]);
  byLanguage.value = new Map(known).set(ENGLISH, texts);
}

/** In English, with English plurals, if the language lacks it. */
export function messageOf(id: string, wanted = language.value): IntlMessageFormat | undefined {
  const code = byLanguage.value.get(wanted)?.has(id) ? wanted : ENGLISH;
  const text = byLanguage.value.get(code)?.get(id);
  if (text === undefined) return undefined;
  const key = `${code} ${text}`;
  // Tags are this library's addition to ICU, and the server's formatter has none.
  const message = parsed.get(key) ?? new IntlMessageFormat(text, code, {}, { ignoreTag: true });
  parsed.set(key, message);
  return message;
}

addEnglish(englishTexts);
