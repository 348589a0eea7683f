/** Speaking the language that the player prefers. English is in the script, and the rest are fetched. */

import { computed, effect, signal } from "@preact/signals";
import { preferences } from "../preferences";
import { languageOf, site } from "../site";
import { ENGLISH } from "./english";
import { addTexts, language } from "./texts";

const PATIENCE_MS = 15_000;

const wanted = computed(() => preferences.value.language);
const fetched = new Map<string, Promise<void>>();

export const hasLanguageFailed = signal(false);
/** What the site is called, and its pages, in the language that is spoken. */
export const spoken = computed(() => languageOf(language.value) ?? site.languages[0]);

async function fetchTexts(code: string, path: string): Promise<void> {
  const response = await fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  addTexts(code, await response.json());
}

function load(code: string, path: string | null | undefined): Promise<void> | undefined {
  if (path && !fetched.has(code)) {
    const coming = fetchTexts(code, path);
    fetched.set(code, coming);
    coming.catch(() => fetched.delete(code));
  }
  return fetched.get(code);
}

/** If its texts do not come, the page goes on in the language that it had. */
export async function speakWanted(): Promise<void> {
  const code = wanted.value;
  const texts = [load(ENGLISH, site.englishWords), load(code, languageOf(code)?.words)];
  const [, own] = await Promise.allSettled(texts);
  if (code !== wanted.peek()) return;
  hasLanguageFailed.value = own?.status === "rejected";
  if (!hasLanguageFailed.peek()) language.value = code;
  document.documentElement.lang = language.peek();
}

/** It is done when the page can be drawn. */
export function startLanguages(): Promise<void> {
  return new Promise((resolve) => {
    effect(() => {
      speakWanted().then(resolve);
    });
  });
}
