/** Safari erases what script has stored, and leaves the cookies that a server has set. */

import { EventEmitter, once } from "node:events";
import { expect, type Page } from "@playwright/test";
import { DESKTOP, test } from "./fixtures";
import { button, fillIn, open, ownTurn, start } from "./playing";
import { startTlsProxy } from "./tls-proxy";

const PASSWORD = "long enough";
const COOKIE_CALL = "**/api/cookie/sign-in";

const saved = (page: Page) => page.evaluate(() => JSON.parse(localStorage["bura.sign-in"] ?? "{}"));
const cookies = (page: Page) => page.context().cookies();
const hiddenCookie = async (page: Page) => (await cookies(page)).find((each) => each.httpOnly);

async function expectKept(page: Page): Promise<void> {
  const { refreshToken } = await saved(page);
  await expect.poll(async () => (await hiddenCookie(page))?.value).toContain(refreshToken);
}

/** From a page with no script, as the site is not open when Safari does it. */
async function eraseStorageAndOpen(page: Page, name: string): Promise<void> {
  const address = new URL(`./#/${name}`, page.url()).href;
  await page.goto(new URL("healthz", address).href);
  await page.evaluate(() => {
    // The tests' own pace stays.
    for (const key of Object.keys(localStorage))
      if (key !== "bura.preferences") localStorage.removeItem(key);
  });
  await page.goto(address);
}

async function register(page: Page): Promise<string> {
  const name = `Nino ${Date.now()}`;
  await open(page, "account");
  await fillIn(page, "Take a name", name, PASSWORD);
  await expect(button(page, "Sign out")).toBeVisible();
  await expectKept(page);
  return name;
}

async function expectStranger(page: Page): Promise<void> {
  await eraseStorageAndOpen(page, "account");
  await expect(page.locator("h1")).toHaveText("Your account");
}

test("a guest comes back to their seat, even if the first try fails", async ({ visit }) => {
  const page = await visit({ at: "#/leaders" });
  await expect.poll(async () => (await saved(page)).isOnlooker).toBe(true);
  await open(page, "");
  expect(await cookies(page)).toEqual([]);
  await start(page, "ნინო", "Play the computer");
  await ownTurn(page);
  await expectKept(page);
  const guest = await saved(page);
  expect(await page.evaluate(() => document.cookie)).toMatch(/^bura-receipt\d+=[0-9a-f]+$/);

  await eraseStorageAndOpen(page, "");
  await expect(page.getByRole("link", { name: "Return to your match" })).toBeVisible();
  await page.route(COOKIE_CALL, (route) => route.abort(), { times: 3 });
  await eraseStorageAndOpen(page, "history");
  await expect(page.locator("h1")).toContainText("ნინო");
  expect(await saved(page)).toEqual(guest);
});

test("signing out in another tab, or deleting the account, deletes the cookie", async ({
  visit,
}) => {
  const page = await visit();
  const name = await register(page);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await button(other, "Sign out").click();
  await expect.poll(() => cookies(page)).toEqual([]);
  await other.close();
  await expectStranger(page);

  await fillIn(page, "Sign in", name, PASSWORD);
  await expect(page.getByRole("link", { name })).toBeVisible();
  await expectKept(page);
  await eraseStorageAndOpen(page, "account");
  await page.evaluate(() => {
    localStorage["bura.earlier-guests"] = '{"version": 1, "tokens": ["an earlier guest"]}';
  });
  page.on("dialog", (dialog) => dialog.accept());
  await page
    .locator("form", { has: button(page, "Delete account") })
    .getByLabel("Password")
    .fill(PASSWORD);
  await button(page, "Delete account").click();
  await expect.poll(() => cookies(page)).toEqual([]);
  expect(await page.evaluate(() => localStorage["bura.earlier-guests"])).toBeUndefined();
});

test("late answers to one tab do not undo a sign-out in another", async ({ visit }) => {
  const page = await visit();
  await register(page);
  const other = await page.context().newPage();
  const answers = new EventEmitter();
  const isDue = once(answers, "due");
  const held = new Set<string>();
  await other.route(/RefreshToken|cookie\/sign-in/, async (route) => {
    const response = await route.fetch({ headers: await route.request().allHeaders() });
    held.add(route.request().method());
    await isDue;
    await route.fulfill({ response });
  });
  await other.goto(new URL("#/history", page.url()).href);
  await expect.poll(() => [...held].sort()).toEqual(["POST", "PUT"]);
  await button(page, "Sign out").click();
  await expect.poll(() => cookies(page)).toEqual([]);
  answers.emit("due");
  await expect(other.locator("h1")).toContainText("Guest");
  await expect.poll(() => held.has("DELETE")).toBe(true);
  await expect.poll(() => cookies(page)).toEqual([]);
  await other.unrouteAll({ behavior: "ignoreErrors" });
});

test("under TLS and a proxy's folder, a sign-out holds even offline", async ({ visit, server }) => {
  const proxy = await startTlsProxy(server.url);
  try {
    const page = await visit({ at: proxy.url, device: { ...DESKTOP, ignoreHTTPSErrors: true } });
    const name = await register(page);
    expect(await hiddenCookie(page)).toMatchObject({ secure: true, path: "/cards/api/cookie" });
    await eraseStorageAndOpen(page, "account");
    await expect(page.locator("h1")).toHaveText(name);

    await page.route("**/api/**", (route) => route.abort());
    await button(page, "Sign out").click();
    await expect(page.locator(".sign-in-banner")).toContainText("did not confirm");
    const storage = await page.evaluate(() => ({ ...localStorage }));
    await page.goto(`${proxy.url}healthz`);
    await page.unrouteAll();
    await expectStranger(page);

    expect(await hiddenCookie(page)).toBeDefined();
    await page.evaluate((items) => void Object.assign(localStorage, items), storage);
    await page.reload();
    await expect.poll(() => cookies(page)).toEqual([]);
  } finally {
    proxy.stop();
  }
});
