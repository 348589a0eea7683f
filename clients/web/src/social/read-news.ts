/** The notices that this browser has shown, so that none comes back on another page or after a reload. */

import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { route } from "../route";
import { load, save } from "../saved";
import { isVisible } from "../state/tabs";

const KEY = "bura.read-news";
const MOST_KEPT = 50;
const TIME_TO_READ_MS = 1000;

function saved(): string[] {
  const keys = load(KEY)?.keys;
  return Array.isArray(keys) ? keys.map(String) : [];
}

const read = signal(saved());

export const isRead = (key: string) => read.value.includes(key);

export function markRead(keys: string[]): void {
  if (!keys.length) return;
  read.value = [...new Set([...saved(), ...keys])].slice(-MOST_KEPT);
  save(KEY, { keys: read.value });
}

/** `keys` are those on show. Each counts as read when its page is left, if there was time to. */
export function useReadOnLeaving(keys: string[]): void {
  const shownAt = useRef(new Map<string, number>()).current;
  const { page, id } = route.value;
  const isSeen = isVisible.value;
  useLayoutEffect(() => {
    function leave() {
      const longEnough = performance.now() - TIME_TO_READ_MS;
      markRead([...shownAt].filter(([, at]) => at < longEnough).map(([key]) => key));
      shownAt.clear();
    }
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      leave();
    };
  }, [page, id]);
  useLayoutEffect(() => {
    for (const key of isSeen ? keys : []) shownAt.set(key, shownAt.get(key) ?? performance.now());
  });
}
