/** Reloading a page that was left open across an upgrade, at a moment when that loses nothing. */

import { effect } from "@preact/signals";
import { route } from "../route";
import { site } from "../site";
import { isVisible } from "../state/tabs";

const CHECK_MS = 60_000;
const KEY = "bura.reloaded-for";
const RESTFUL_PAGES = ["", "tournaments", "learn", "watch", "players", "leaders", "history", "how"];
const IN_THE_MIDDLE =
  "dialog[open], input:focus:not([type=radio], [type=checkbox]), form :disabled[type=submit]";

function isRestful(): boolean {
  const { page, id } = route.value;
  return isVisible.value && RESTFUL_PAGES.includes(page) && !id;
}

async function reloadIfOld(): Promise<void> {
  const response = await fetch("release");
  const release = response.ok ? await response.text() : site.release;
  if (release === site.release || !isRestful() || document.querySelector(IN_THE_MIDDLE)) return;
  // Once for each release, since old and new gateways answer in turn while they are being replaced.
  // Where storage is forbidden this throws, and rightly: a reload would lose the sign-in.
  const done = sessionStorage.getItem(KEY) ?? "";
  if (done.includes(release)) return;
  sessionStorage.setItem(KEY, `${release} ${done}`.slice(0, 200));
  location.reload();
}

export function followUpgrades(): void {
  const check = () => reloadIfOld().catch(() => {});
  let isJustLoaded = true;
  effect(() => {
    const isDue = !isJustLoaded;
    isJustLoaded = false;
    if (!isRestful()) return;
    if (isDue) check();
    const timer = setInterval(check, CHECK_MS);
    return () => clearInterval(timer);
  });
}
