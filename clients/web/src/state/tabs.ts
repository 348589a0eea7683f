/**
 * Whether this tab can be seen.
 *
 * A browser allows six connections to a host, so of the hidden tabs only the one that was seen last
 * keeps the account's stream.
 */

import { signal } from "@preact/signals";

function openChannel(): BroadcastChannel | undefined {
  try {
    return new BroadcastChannel("bura.tabs");
  } catch {
    return undefined; // Firefox forbids it where storage is blocked, as it may be in a frame.
  }
}

const channel = openChannel();
let seenAt = 0;

export const isVisible = signal(!document.hidden);
export const isNewestTab = signal(false);

function claim(): void {
  // The fraction breaks a tie between tabs that claim together.
  seenAt = Date.now() + Math.random();
  isNewestTab.value = true;
  channel?.postMessage(seenAt);
}

channel?.addEventListener("message", ({ data }) => {
  if (data === "closed") claim();
  else if (data > seenAt) isNewestTab.value = false;
});
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) claim();
  isVisible.value = !document.hidden;
});
addEventListener("pagehide", () => isNewestTab.value && channel?.postMessage("closed"));
if (!document.hidden) claim();
