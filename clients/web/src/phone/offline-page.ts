/** Installing public/offline-worker.js, which shows a page of the site's own when nothing else can. */

import { effect } from "@preact/signals";
import { site } from "../site";
import { language } from "../words/texts";

declare const trustedTypes: {
  createPolicy<Rules>(name: string, rules: Rules): Rules;
};

export function keepOfflinePage(): void {
  // A page without TLS has no workers, and one in a frame is not the app that is installed.
  if (parent !== window || !("serviceWorker" in navigator)) return;
  // A new address installs the worker again, with the page in this language and of this release.
  const rules = {
    createScriptURL: (code: string) =>
      `offline-worker.js?${new URLSearchParams({ language: code, release: site.release })}`,
  };
  const policy = "trustedTypes" in window ? trustedTypes.createPolicy("offline", rules) : rules;
  effect(() => {
    navigator.serviceWorker.register(policy.createScriptURL(language.value)).catch(() => {});
  });
}
