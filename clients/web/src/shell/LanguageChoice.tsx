import { prefer, preferences } from "../preferences";
import { site } from "../site";
import { say } from "../words";
import { hasLanguageFailed, speakWanted } from "../words/languages";
import { language } from "../words/texts";

export function LanguageChoice() {
  if (site.languages.length < 2) return null;
  return (
    <select
      class="language"
      aria-label={say("site.language")}
      value={hasLanguageFailed.value ? language.value : preferences.value.language}
      onChange={({ currentTarget }) => {
        hasLanguageFailed.value = false;
        prefer({ language: currentTarget.value });
        // The preference may be unchanged, after a fetch that failed.
        speakWanted();
      }}
    >
      {site.languages.map(({ code, name }) => (
        <option key={code} value={code} lang={code}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function LanguageProblem() {
  if (!hasLanguageFailed.value) return null;
  return (
    <p class="problem language-problem" role="alert">
      {say("site.languageNotLoaded")}
    </p>
  );
}
