/** A real OpenID Connect provider on loopback: node provider.mjs PORT REDIRECT_URI [KEY_AS_JSON] */

import { generateKeyPairSync, randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [port, redirectUri, givenKey] = process.argv.slice(2);
const newKey = () =>
  generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

// Its clock is two minutes slow, so that a brief token is past any leeway as soon as it is issued.
const now = Date.now;
Date.now = () => now() - 120_000;

const app = (id) => ({
  client_id: id,
  redirect_uris: [redirectUri],
  token_endpoint_auth_method: "none",
});
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [
    { client_id: "bura", client_secret: "only for: tests+", redirect_uris: [redirectUri] },
    ...["phone", "brief", "stranger"].map(app),
  ],
  jwks: { keys: [givenKey ? JSON.parse(givenKey) : newKey()] },
  cookies: { keys: [randomUUID()] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
  ttl: { IdToken: (_context, _token, client) => (client.clientId === "brief" ? 1 : 3600) },
  findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
});

async function interact(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === "GET") {
    response.setHeader("content-type", "text/html");
    return response.end('<form method="post"><input name="user"><button>Go on</button></form>');
  }
  const accountId = new URLSearchParams(await text(request)).get("user");
  if (!accountId)
    return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope("openid");
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const serve = provider.callback();
createServer((request, response) => {
  console.log(request.method, request.url.split("?")[0]);
  return (request.url.startsWith("/interaction/") ? interact : serve)(request, response);
}).listen(port, "127.0.0.1", () => console.log("ready on", port));
