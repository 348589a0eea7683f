import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { DESKTOP, PHONE, test } from "./fixtures";
import {
  button,
  fillIn,
  lookAt,
  making,
  open,
  ownTurn,
  playCarelessly,
  resign,
  speak,
  start,
} from "./playing";
import { expectSound } from "./soundness";

test("a guest takes a name, and plays on from another device", async ({ visit, server }) => {
  const name = `ნინო ${Date.now()}`;
  const first = await visit();
  await start(first, "Nino", "Play the computer");
  await ownTurn(first);
  await first.getByRole("link", { name: "Nino" }).click();
  await fillIn(first, "Take a name", name, "long enough");
  await expect(button(first, "Sign out")).toBeVisible();
  await expectSound(first);

  const second = await visit({ at: "#/account" });
  await fillIn(second, "Take a name", name, "long enough");
  await expect(second.getByRole("alert")).toContainText("taken");
  await speak(second, "ka");
  await expect(second.getByRole("alert")).toHaveText("ეს სახელი დაკავებულია.");
  await speak(second, "en");
  await fillIn(second, "Sign in", name, "long enough");
  await second.getByRole("link", { name: "Return to your match" }).click();
  await ownTurn(second);

  // Signing out here expires the other device's token, which must refresh without a word.
  const refreshed = second.waitForResponse(/RefreshToken/);
  await button(first, "Sign out").click();
  await expect(first.getByLabel("Your name")).toBeVisible();
  await refreshed;
  await making(second, () => playCarelessly(second));

  await second.goto(`${server.url}/#/account`);
  second.on("dialog", (dialog) => dialog.accept());
  await second.locator("form").last().getByLabel("Password").fill("long enough");
  await button(second, "Delete account").click();
  await expect(second.getByLabel("Your name")).toBeVisible();
  await first.getByRole("link", { name: "Sign in" }).click();
  await fillIn(first, "Sign in", name, "long enough");
  await expect(first.getByRole("alert")).toContainText("password");
});

for (const [locale, device, heading] of [
  ["en-GB", DESKTOP, "How Bura works"],
  ["ka-GE", PHONE, "ბურას წესები"],
] as const) {
  test(`the rules show the coach's odds, and every page is sound: ${locale}`, async ({ visit }) => {
    const page = await visit({ locale, device });
    await expectSound(page);
    await page.locator(".welcome a").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(heading);
    await expect(page.locator("tr", { hasText: "340 / 560" })).toContainText(/116.172 \/ 142.506/);
    await expectSound(page);
    for (const name of ["watch", "leaders", "history", "account"]) {
      await open(page, name);
      await expect(page.locator("h1")).not.toHaveText(heading);
      await expect(page.locator(".awaiting")).toHaveCount(0);
      await expectSound(page);
    }
  });
}

test("wrong addresses and damaged storage are explained or survived", async ({ visit, server }) => {
  const page = await visit({ at: "#/join/NOSUCH" });
  await expect(page.getByRole("alert")).toContainText("no invitation with that code");
  await page.goto(`${server.url}/#/table/%E0`);
  await expect(page.getByRole("alert")).toContainText("table");
  await page.evaluate(() => {
    localStorage.setItem("bura.preferences", '{"version": 1, "variant": 9, "language": {}}');
    const signIn = JSON.parse(localStorage.getItem("bura.sign-in") ?? "");
    localStorage.setItem("bura.sign-in", JSON.stringify({ ...signIn, refreshToken: "forgotten" }));
  });
  await page.goto(server.url);
  await lookAt(button(page, "Play the computer"));
  await button(page, "Play the computer").click();
  await expect(page.locator(".hand button")).toHaveCount(3);
});

test("a player filters their history and downloads their data", async ({ visit, server }) => {
  const page = await visit({ device: PHONE });
  await start(page, "Nino", "Play the computer");
  await ownTurn(page);
  await resign(page);
  const matches = page.locator("a[href^='#/review/']");
  await expect(async () => {
    await page.goto(`${server.url}/#/leaders`);
    await page.goto(`${server.url}/#/history`);
    await expect(matches).toHaveCount(1, { timeout: 2000 });
  }).toPass();
  await expectSound(page);
  await page.getByLabel("Kind").selectOption({ label: "Rated" });
  await expect(page.getByText("No match fits these filters.")).toBeVisible();

  await page.goto(`${server.url}/#/account`);
  const saved = page.waitForEvent("download");
  await button(page, "Download your data").click();
  const data = JSON.parse(readFileSync(await (await saved).path(), "utf8"));
  expect([data.account.name, data.matches.length]).toEqual(["Nino", 1]);
});

test("a guest's token outlives a server that has lost its data", async ({ visit, server }) => {
  const page = await visit();
  const saved = () => page.evaluate(() => JSON.parse(localStorage["bura.sign-in"]).refreshToken);
  await start(page, "Nino", "Play the computer");
  await ownTurn(page);
  const original = await saved();

  await server.restartOn("an empty store");
  await page.goto(`${server.url}/#/history`);
  await page.reload();
  await expect.poll(saved).not.toBe(original);
  await server.restartOn("its own store");
  await page.reload();
  await expect.poll(saved).toBe(original);
});

test("the phone's menu closes on its own page's link, Escape or a touch outside", async ({
  visit,
}) => {
  const page = await visit({ device: PHONE });
  const menu = button(page, "Menu");
  for (const close of [
    () => page.locator("nav [aria-current]").tap(),
    () => page.keyboard.press("Escape"),
    () => page.touchscreen.tap(3, 700),
  ]) {
    await menu.tap();
    await expect(menu).toHaveAttribute("aria-expanded", "true");
    await close();
    await expect(menu).toHaveAttribute("aria-expanded", "false");
  }
});
