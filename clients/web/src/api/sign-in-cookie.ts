/** A copy of the sign-in in an HttpOnly cookie, which Safari spares when it erases the storage.
 *
 * The gateway sets a receipt beside it, which this script can see and delete. The copy counts only
 * with its receipt, so deleting that voids it at once, even offline.
 */

import { Code, ConnectError } from "@connectrpc/connect";
import { load, save } from "../saved";

const ADDRESS = new URL("api/cookie/sign-in", location.href).href;
const IS_SECURE = location.protocol === "https:";
const RECEIPT = `${IS_SECURE ? "__Host-" : ""}bura-receipt${location.port}`;
/** Present while a cookie that is void has yet to be deleted. */
const VOID_KEY = "bura.void-cookie";

let lastSent: string | undefined;
let isUpdating = false;

const receipt = () => document.cookie.split("; ").find((each) => each.startsWith(`${RECEIPT}=`));

/** It fails only where trying again may help. */
async function send(method: string, value?: string): Promise<string> {
  try {
    const response = await fetch(ADDRESS, {
      method,
      headers: value ? { authorization: `Bearer ${encodeURIComponent(value)}` } : {},
      // Under the page's own policy, a browser may leave the origin out.
      referrerPolicy: "same-origin",
      signal: AbortSignal.timeout(5000),
    });
    if (response.status >= 500 || response.status === 429) throw new Error(response.statusText);
    return response.ok ? await response.text() : "";
  } catch (error) {
    throw new ConnectError(String(error), Code.Unavailable);
  }
}

export async function readCookie(): Promise<unknown> {
  const before = receipt();
  const text = before && (await send("POST"));
  if (receipt() !== before) return readCookie();
  try {
    return JSON.parse(decodeURIComponent(text ?? ""));
  } catch {
    return undefined;
  }
}

export function voidCookie(): void {
  lastSent = undefined;
  if (!receipt()) return;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is asynchronous, and needs TLS
  document.cookie = `${RECEIPT}=; Max-Age=0; Path=/${IS_SECURE ? "; Secure" : ""}`;
  save(VOID_KEY, {});
}

/** Makes the cookie hold `wanted()`, which any tab may change while a request is on its way. */
export async function updateCookie(wanted: () => string | undefined): Promise<void> {
  if (isUpdating) return;
  isUpdating = true;
  try {
    for (let value = wanted(); value ? value !== lastSent : load(VOID_KEY); value = wanted()) {
      await send(value ? "PUT" : "DELETE", value);
      lastSent = value;
      save(VOID_KEY, undefined);
      if (wanted() !== value) voidCookie();
    }
  } catch {
    // The next renewal, visit or return of the network tries again.
  } finally {
    isUpdating = false;
  }
}
