/** Players who come and go. */

import { expect, type Page } from "@playwright/test";
import type { Visit } from "./fixtures";
import { button, invitationLink, start, toAct } from "./playing";

/** Absence is noticed in seconds. */
export const QUICK_ABSENCE =
  "--presence-seconds 4 --claim-after 6 --start-timeout 10 --challenge-seconds 20 --abort-wait 40";

/** As when its player turns to another tab or app. A headless browser never hides a page itself. */
export function setHidden(page: Page, hidden: boolean): Promise<void> {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

export const idOf = (page: Page): Promise<string> =>
  page.evaluate(() => JSON.parse(localStorage.getItem("bura.sign-in") ?? "{}").id);

/** A sentence, whatever marks isolate the names in it. */
export const said = (text: string) =>
  new RegExp(
    [...text].map((letter) => letter.replace(/[.?()+]/, "\\$&")).join("[\\u2068\\u2069]*"),
  );

export const notice = (page: Page) => page.locator(".notice");

/** Nino and Levan, dealt in with no clock. */
export async function friends(visit: Visit, device?: object): Promise<[Page, Page]> {
  const host = await visit({ device });
  const guest = await visit({ device, at: await invitationLink(host, "Nino") });
  await start(guest, "Levan", "Sit here");
  await toAct([host, guest]);
  for (const page of [host, guest]) await expect(button(page, "Resign")).toBeVisible();
  return [host, guest];
}
