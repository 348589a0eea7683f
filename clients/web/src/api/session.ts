/** Who is signed in, and the token that proves it. */

import { createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { batch, signal } from "@preact/signals";
import { AccountKind, AccountService, type Credentials } from "../gen/bura/v1/account_pb";
import { load, save } from "../saved";
import { deviceId } from "./device";
import { isTransient, reasonOf, refusalIn, SignInEnded } from "./refusals";
import { readCookie, updateCookie, voidCookie } from "./sign-in-cookie";
import { mustChooseSignIn, setSignInNotice } from "./sign-in-notice";
import { noteUnanswered, unansweredChange } from "./unanswered-change";

const KEY = "bura.sign-in";
const EARLIER_KEY = "bura.earlier-guests";
const HELD_KEY = "bura.access";
const MAX_EARLIER = 32;
/** How long a call waits for a renewal, if it has a token to go on with. */
const RENEWAL_PATIENCE_MS = 2000;

export interface SignIn {
  refreshToken: string;
  id: string;
  name: string;
  isGuest: boolean;
  /** A guest made only to read a page. It gives way to a named one when its visitor first plays. */
  isOnlooker: boolean;
  isPasswordless?: boolean;
  /** The version of the host's terms that the account last accepted. */
  acceptedTerms?: string;
}

export const TRANSPORT = { baseUrl: new URL("api", location.href).href, useBinaryFormat: true };

/** For the calls that need no token. */
export const anonymous = createConnectTransport({ ...TRANSPORT, defaultTimeoutMs: 10_000 });
export const openAccounts = createClient(AccountService, anonymous);

function ifWhole(found: unknown): SignIn | undefined {
  const isWhole = ["refreshToken", "id", "name"].every(
    (key) => typeof Object(found)[key] === "string",
  );
  return isWhole ? (found as SignIn) : undefined;
}

const saved = () => ifWhole(load(KEY));

export const me = signal(saved());

/** How often the account has changed. What was fetched for the last one must then go. */
export const accountChanges = signal(0);

let access: { token: string; renewAt: number; expiresAt: number } | undefined;
let renewal: Promise<string> | undefined;

// Another tab signed in or out.
addEventListener("storage", ({ key }) => {
  if (key !== KEY && key !== null) return;
  const hasChanged =
    saved()?.id !== me.value?.id && !(isNameless() && (saved()?.isOnlooker ?? true));
  if (saved()?.refreshToken !== me.value?.refreshToken) access = undefined;
  batch(() => {
    me.value = saved();
    if (hasChanged) accountChanges.value++;
  });
});

addEventListener("online", copyToCookie);

/** An onlooker has nothing to lose, so a visitor who only reads gets no cookie. */
function copyToCookie(): void {
  updateCookie(() => {
    const signIn = saved();
    return signIn && !signIn.isOnlooker ? JSON.stringify(signIn) : undefined;
  });
}

/** If the storage has been erased. While this fails, no new guest may take the cookie's place. */
export async function restoreSignIn(): Promise<void> {
  const kept = saved() ? undefined : ifWhole(await readCookie());
  if (kept && !saved()) {
    save(KEY, kept);
    me.value = kept;
  }
  copyToCookie();
}

function remember(signIn: SignIn | undefined): void {
  if (!signIn || signIn.refreshToken !== saved()?.refreshToken) voidCookie();
  me.value = signIn;
  save(KEY, signIn);
  copyToCookie();
}

export function adopt(credentials: Credentials | undefined, isOnlooker = false): string {
  if (!credentials?.account) throw new Error("The server sent no credentials.");
  const { account, accessToken, refreshToken, expiresInSeconds } = credentials;
  const life = expiresInSeconds * 1000;
  access = { token: accessToken, renewAt: Date.now() + life / 2, expiresAt: Date.now() + life };
  save(HELD_KEY, { refreshToken, token: accessToken, expiresAt: access.expiresAt });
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
    acceptedTerms: credentials.acceptedTerms,
  });
  return accessToken;
}

/** It waits for a renewal on its way, whose answer may have the version before. */
export async function noteAcceptedTerms(accountId: string, acceptedTerms: string): Promise<void> {
  await renewal?.catch(() => {});
  const signIn = saved();
  if (signIn?.id === accountId) remember({ ...signIn, acceptedTerms });
}

function forgetSignIn(): void {
  access = undefined;
  save(HELD_KEY, undefined);
  remember(undefined);
}

/** It waits for a renewal on its way, which would otherwise sign the player in again. */
export async function signOutHere(): Promise<void> {
  await renewal?.catch(() => {});
  save(EARLIER_KEY, undefined);
  forgetSignIn();
}

/** After a service has refused the token. One that has only expired may still hold a seat. */
export function distrustAccessToken(hasExpired: boolean): void {
  access = undefined;
  const held = load(HELD_KEY);
  save(HELD_KEY, held && hasExpired ? { ...held, expiresAt: 0 } : undefined);
}

/** The present sign-in's latest access token, which outlasts a reload. */
function heldToken(evenIfExpired: boolean): string | undefined {
  const held = load(HELD_KEY);
  if (!held || held.refreshToken !== saved()?.refreshToken) return undefined;
  return evenIfExpired || Date.now() < Number(held.expiresAt) ? String(held.token) : undefined;
}

/** Falls back on the held token while the players service is away, or slow to answer. */
function orHeld(renewed: Promise<string>, evenIfExpired = false): Promise<string> {
  return new Promise((resolve, reject) => {
    function fallBack() {
      const token = heldToken(evenIfExpired);
      if (token) resolve(token);
    }
    const timer = setTimeout(fallBack, RENEWAL_PATIENCE_MS);
    renewed
      .then(resolve, (error) => {
        if (isTransient(error)) fallBack();
        reject(error);
      })
      .finally(() => clearTimeout(timer));
  });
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

/** A sign-in that the player's own request has ended must not give way to a new guest. */
function endIfChanged({ id }: SignIn): void {
  const change = unansweredChange(id);
  if (!change) return;
  noteUnanswered(undefined);
  setSignInNotice(change);
  forgetSignIn();
  throw new SignInEnded();
}

async function renew(): Promise<string> {
  await restoreSignIn();
  const known = saved();
  // Another tab may sign in or out meanwhile, and a late answer must not undo that.
  const isOutdated = () => saved()?.refreshToken !== known?.refreshToken;
  if (known) {
    try {
      const { credentials } = await openAccounts.refreshToken({
        refreshToken: known.refreshToken,
        deviceId: deviceId(),
      });
      return isOutdated() ? renew() : adopt(credentials, me.value?.isOnlooker);
    } catch (error) {
      if (reasonOf(error) !== "REFRESH_TOKEN_INVALID") throw error;
      if (isOutdated()) return renew();
      endIfChanged(known);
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
  if (isOutdated()) return renew();
  if (known && !known.isOnlooker) setSignInNotice({ kind: "guestReplaced", name: known.name });
  return adopt(credentials, known?.isOnlooker ?? true);
}

/** Signs in as a guest if need be. It renews early, so that play goes on while accounts are away. */
export async function accessToken(evenIfExpired = false): Promise<string> {
  if (access && Date.now() < access.renewAt) return access.token;
  renewal ??= renew().finally(() => {
    renewal = undefined;
  });
  if (!access || Date.now() >= access.expiresAt) return orHeld(renewal, evenIfExpired);
  renewal.catch(() => {});
  return access.token;
}

/** While accounts are away, a table takes an expired token for a seat that it already holds. */
export const tokenForTables = () => accessToken(true);

/** For work that the player did not ask for, which must not make them another account. */
export async function tokenOfPresentSignIn(): Promise<string> {
  if (access && Date.now() < access.renewAt) return access.token;
  return orHeld(renewPresentSignIn());
}

async function renewPresentSignIn(): Promise<string> {
  const refreshToken = me.value?.refreshToken;
  const { credentials } = await openAccounts.refreshToken({ refreshToken, deviceId: deviceId() });
  if (saved()?.refreshToken !== refreshToken) throw new SignInEnded();
  return adopt(credentials, me.value?.isOnlooker);
}

/** Only the players service knows why an account is banned, and says so when asked for a token. */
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
  await restoreSignIn();
  if (mustChooseSignIn()) throw new SignInEnded();
  if (!isNameless()) return;
  if (me.value && !name.trim()) remember({ ...me.value, isOnlooker: false });
  else await signInBy((open) => open.signInAsGuest({ name, deviceId: deviceId() }));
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
