/** Who is signed in, and the token that proves it. */

import { createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { signal } from "@preact/signals";
import { AccountKind, AccountService, type Credentials } from "../gen/bura/v1/account_pb";
import { load, save } from "../saved";
import { reasonOf, refusalIn, SignInEnded } from "./refusals";
import { mustChooseSignIn, setSignInNotice } from "./sign-in-notice";

const KEY = "bura.sign-in";
const EARLIER_KEY = "bura.earlier-guests";
const MAX_EARLIER = 32;

export interface SignIn {
  refreshToken: string;
  id: string;
  name: string;
  isGuest: boolean;
  /** A guest made only to read a page. It gives way to a named one when its visitor first plays. */
  isOnlooker: boolean;
  isPasswordless?: boolean;
}

export const TRANSPORT = { baseUrl: new URL("api", location.href).href, useBinaryFormat: true };

/** For the calls that need no token. */
export const anonymous = createConnectTransport({ ...TRANSPORT, defaultTimeoutMs: 10_000 });
export const openAccounts = createClient(AccountService, anonymous);

function saved(): SignIn | undefined {
  const found = load(KEY);
  const isWhole = ["refreshToken", "id", "name"].every((key) => typeof found?.[key] === "string");
  return isWhole ? (found as unknown as SignIn) : undefined;
}

export const me = signal(saved());

/** How often another tab has left a player's account. What was fetched for it must then go. */
export const signOutsElsewhere = signal(0);

let access: { token: string; renewAt: number; expiresAt: number } | undefined;
let renewal: Promise<string> | undefined;

// Another tab signed in or out.
addEventListener("storage", ({ key }) => {
  if (key !== KEY && key !== null) return;
  const hasLeft = !isNameless() && saved()?.id !== me.value?.id;
  if (saved()?.refreshToken !== me.value?.refreshToken) access = undefined;
  me.value = saved();
  if (hasLeft) signOutsElsewhere.value++;
});

function remember(signIn: SignIn | undefined): void {
  me.value = signIn;
  save(KEY, signIn);
}

export function adopt(credentials: Credentials | undefined, isOnlooker = false): string {
  if (!credentials?.account) throw new Error("The server sent no credentials.");
  const { account, accessToken, refreshToken, expiresInSeconds } = credentials;
  const life = expiresInSeconds * 1000;
  access = { token: accessToken, renewAt: Date.now() + life / 2, expiresAt: Date.now() + life };
  const isGuest = account.kind === AccountKind.GUEST;
  const { id, name } = account;
  if (!isGuest) setSignInNotice(undefined);
  remember({
    refreshToken,
    id,
    name,
    isGuest,
    isOnlooker,
    isPasswordless: credentials.passwordless,
  });
  return accessToken;
}

function forgetSignIn(): void {
  access = undefined;
  remember(undefined);
}

/** It waits for a renewal on its way, which would otherwise sign the player in again. */
export async function signOutHere(): Promise<void> {
  await renewal?.catch(() => {});
  forgetSignIn();
}

export function forgetAccessToken(): void {
  access = undefined;
}

/** Tokens that the server did not know, the latest first. It may have lost its data, and after
 * the restore a token is a guest's only way back. */
function earlierTokens(): string[] {
  const tokens = load(EARLIER_KEY)?.tokens;
  return Array.isArray(tokens) ? tokens.map(String) : [];
}

function keepEarlier(tokens: string[]): void {
  save(EARLIER_KEY, { tokens: [...new Set(tokens)].slice(0, MAX_EARLIER) });
}

async function resumeEarlier(): Promise<string | undefined> {
  for (const refreshToken of earlierTokens()) {
    try {
      const token = adopt((await openAccounts.refreshToken({ refreshToken })).credentials);
      keepEarlier(earlierTokens().filter((each) => each !== refreshToken));
      setSignInNotice(undefined);
      return token;
    } catch (error) {
      if (reasonOf(error) !== "REFRESH_TOKEN_INVALID") throw error;
    }
  }
  return undefined;
}

async function renew(): Promise<string> {
  const known = saved();
  if (known) {
    try {
      const { credentials } = await openAccounts.refreshToken({ refreshToken: known.refreshToken });
      return adopt(credentials, me.value?.isOnlooker);
    } catch (error) {
      if (reasonOf(error) !== "REFRESH_TOKEN_INVALID") throw error;
      const resumed = await resumeEarlier();
      if (known.isGuest && !known.isOnlooker) keepEarlier([known.refreshToken, ...earlierTokens()]);
      if (!known.isGuest) setSignInNotice({ kind: "ended", name: known.name });
      if (resumed) return resumed;
      if (!known.isGuest) {
        forgetSignIn();
        throw error;
      }
    }
  }
  const { credentials } = await openAccounts.signInAsGuest({ name: known?.name ?? "" });
  if (known && !known.isOnlooker) setSignInNotice({ kind: "guestReplaced", name: known.name });
  return adopt(credentials, known?.isOnlooker ?? true);
}

/** Signs in as a guest if need be. It renews early, so that play goes on while accounts are away. */
export async function accessToken(): Promise<string> {
  if (access && Date.now() < access.renewAt) return access.token;
  renewal ??= renew().finally(() => {
    renewal = undefined;
  });
  if (!access || Date.now() >= access.expiresAt) return renewal;
  renewal.catch(() => {});
  return access.token;
}

/** For work that the player did not ask for, which must not make them another account. */
export async function tokenOfPresentSignIn(): Promise<string> {
  if (access && Date.now() < access.renewAt) return access.token;
  const refreshToken = me.value?.refreshToken;
  const { credentials } = await openAccounts.refreshToken({ refreshToken });
  if (saved()?.refreshToken !== refreshToken) throw new SignInEnded();
  return adopt(credentials, me.value?.isOnlooker);
}

/** Only the matchmaker knows why an account is banned, and says so when asked for a token. */
export async function withBanReason(error: unknown): Promise<unknown> {
  if (reasonOf(error) !== "ACCOUNT_BANNED" || refusalIn(error)?.metadata.reason) return error;
  return openAccounts.refreshToken({ refreshToken: me.value?.refreshToken }).then(
    () => error,
    (told) => (reasonOf(told) === "ACCOUNT_BANNED" ? told : error),
  );
}

export function isNameless(): boolean {
  return me.value?.isOnlooker ?? true;
}

/** Call it before taking a seat. `name` counts only for a visitor who has not yet played. */
export async function becomePlayer(name: string): Promise<void> {
  await renewal?.catch(() => {});
  if (mustChooseSignIn()) throw new SignInEnded();
  if (!isNameless()) return;
  if (me.value && !name.trim()) remember({ ...me.value, isOnlooker: false });
  else await signInBy((open) => open.signInAsGuest({ name }));
}

/** Adopts the credentials that `call` gets, in place of whoever was signed in. */
export async function signInBy<Answer extends { credentials?: Credentials }>(
  call: (open: typeof openAccounts) => Promise<Answer>,
): Promise<Answer> {
  await renewal?.catch(() => {});
  const answer = await call(openAccounts);
  await renewal?.catch(() => {});
  adopt(answer.credentials);
  return answer;
}
