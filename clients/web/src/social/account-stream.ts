/** The account's one stream, which stays open on every page. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { follow } from "../api/retrying";
import { unaskedLobby } from "../api/services";
import { isNameless, me, tokenOfPresentSignIn } from "../api/session";
import { SocketOrConnect } from "../api/socket-or-connect";
import type {
  AccountState,
  OpenTable,
  OpenTablesChange,
  WatchAccountResponse,
} from "../gen/bura/v1/lobby_pb";
import { isNewestTab, isVisible } from "../state/tabs";
import { ban, fetchHostNews, startHostNews } from "./host-news";

/** Undefined while there is no stream, so that nothing stale is shown. */
export const account = signal<AccountState | undefined>(undefined);
export const streamedTables = signal<OpenTable[] | undefined>(undefined);
export const wantsOpenTables = signal(false);

const signInKey = computed(() => (isNameless() ? undefined : me.value?.refreshToken));
const isBanned = computed(() => Boolean(ban.value));
const isWanted = computed(() => isVisible.value || isNewestTab.value);

function changed(tables: OpenTable[], change: OpenTablesChange): OpenTable[] {
  const byId = new Map((change.reset ? [] : tables).map((each) => [each.id, each]));
  for (const id of change.removedIds) byId.delete(id);
  for (const each of change.tables) byId.set(each.id, each);
  return [...byId.values()];
}

function take({ kind }: WatchAccountResponse): void {
  if (kind.case === "account" && !account.value) fetchHostNews();
  if (kind.case === "noticesChanged") fetchHostNews(kind.value.withinMs);
  if (kind.case === "account") account.value = kind.value;
  if (kind.case === "openTables") {
    streamedTables.value = changed(streamedTables.value ?? [], kind.value);
  }
}

function forget(): void {
  batch(() => {
    account.value = undefined;
    streamedTables.value = undefined;
  });
}

function routeFor(request: { away: boolean; openTables: boolean }) {
  return new SocketOrConnect<WatchAccountResponse>({
    token: tokenOfPresentSignIn,
    opening: () => ({ case: "watchAccount", value: request }),
    read: (frame) => (frame.case === "watchAccount" ? frame.value : undefined),
    onConnect: (signal) => unaskedLobby.watchAccount(request, { signal }),
  });
}

async function keepFollowing(request: { away: boolean; openTables: boolean }, life: AbortSignal) {
  try {
    // It has no end of its own, but a proxy that restarts may close it as if all were well.
    for (;;) {
      await follow(({ signal }) => routeFor(request).messages(signal), {
        signal: life,
        onMessage: take,
        onLost: forget,
      });
    }
  } catch {
    // A ban, which the news then tells of, or a sign-in that has ended.
    if (life.aborted) return;
    forget();
    fetchHostNews();
  }
}

export function startAccountStream(): void {
  startHostNews();
  effect(() => {
    signInKey.value;
    isWanted.value;
    forget();
  });
  effect(() => {
    streamedTables.value = undefined;
    if (!signInKey.value || !isWanted.value || isBanned.value) return;
    const request = {
      away: !isVisible.value,
      openTables: isVisible.value && wantsOpenTables.value,
    };
    const life = new AbortController();
    untracked(() => keepFollowing(request, life.signal));
    return () => life.abort();
  });
}
