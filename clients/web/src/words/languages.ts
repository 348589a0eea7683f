/** The languages that come with the page, and which of them is spoken. */

import { effect } from "@preact/signals";
import { preferences } from "../preferences";
import { ENGLISH } from "./english";
import { addFiles, language, languages } from "./texts";

export function startLanguages(): void {
  addFiles(
    import.meta.glob(
      "../../../../libs/words/bura_words/*/{account,advice,endings,game,house,how,pages,reasons,refusals,social,table,tournaments}.json",
      { eager: true, import: "default" },
    ),
  );
  effect(() => {
    const wanted = preferences.value.language;
    const spoken = languages.value.includes(wanted) ? wanted : ENGLISH;
    language.value = spoken;
    document.documentElement.lang = spoken;
  });
}
