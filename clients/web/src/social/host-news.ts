/** What staff have told this player, and the announcements. */

import { effect, signal, untracked } from "@preact/signals";
import { reasonOf } from "../api/refusals";
import { ask, pause } from "../api/retrying";
import { unaskedAccounts } from "../api/services";
import { isNameless, me, openAccounts, withBanReason } from "../api/session";
import type { ListNoticesResponse } from "../gen/bura/v1/account_pb";

/** For a page with no stream to tell it: a visitor's, or that of a player who is banned. */
const POLL_MS = 60_000;

export const hostNews = signal<ListNoticesResponse | undefined>(undefined);
/** The refusal that a banned player gets. */
export const ban = signal<unknown>(undefined);

let fetching = new AbortController();

export async function fetchHostNews(withinMs = 0): Promise<void> {
  fetching.abort();
  fetching = new AbortController();
  const { signal } = fetching;
  if (withinMs) await pause(Math.random() * withinMs, signal);
  while (!signal.aborted) {
    const service = isNameless() ? openAccounts : unaskedAccounts;
    let hasStream = !isNameless();
    try {
      const news = await ask((options) => service.listNotices({}, options), { signal });
      if (signal.aborted) return;
      [hostNews.value, ban.value] = [news, undefined];
    } catch (error) {
      hasStream = false;
      const told = await withBanReason(error);
      if (!signal.aborted && reasonOf(told) === "ACCOUNT_BANNED") ban.value = told;
    }
    if (hasStream) return;
    await pause(POLL_MS, signal);
  }
}

export async function dismissNotice(id: string): Promise<void> {
  await ask((options) => unaskedAccounts.dismissNotice({ id }, options));
  await fetchHostNews();
}

/** A named player's stream fetches it whenever that opens or ends. */
export function startHostNews(): void {
  let shownFor: string | undefined | null = null;
  effect(() => {
    const id = isNameless() ? undefined : me.value?.id;
    if (id === shownFor) return;
    shownFor = id;
    [hostNews.value, ban.value] = [undefined, undefined];
    if (!id) untracked(() => fetchHostNews());
  });
}
