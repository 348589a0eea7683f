/** The way to an OpenID Connect provider's page, and back. */

import { ask } from "../api/retrying";
import { openAccounts } from "../api/session";
import { link, moveOn } from "../route";
import { load, save } from "../saved";

const KEY = "bura.authorization";
const redirectUri = location.origin + location.pathname;

export async function leaveFor(provider: string): Promise<void> {
  const { url, secret } = await ask((options) =>
    openAccounts.startAuthorization({ provider, redirectUri }, options),
  );
  save(KEY, { provider, secret });
  location.assign(url);
}

/** The provider answers in the query, which must not stay in the history or be copied with a link. */
function takeAnswer() {
  const [query, attempt] = [location.search, load(KEY)];
  if (!new URLSearchParams(query).has("state")) return undefined;
  history.replaceState(null, "", redirectUri + link(""));
  save(KEY, undefined);
  moveOn(attempt ? "signing-in" : "account");
  if (!attempt) return undefined;
  return { provider: String(attempt.provider), secret: String(attempt.secret), query };
}

const answer = takeAnswer();
let proof: Promise<{ provider: string; secret: string; idToken: string }> | undefined;

/** Nothing, unless this page was opened by the provider. Its code can be exchanged only once. */
export function proofOfIdentity(): typeof proof {
  if (!answer) return undefined;
  const { provider, secret } = answer;
  proof ??= ask(
    (options) => openAccounts.finishAuthorization({ ...answer, redirectUri }, options),
    {
      timeoutMs: 12_000,
    },
  ).then(({ idToken }) => ({ provider, secret, idToken }));
  return proof;
}
