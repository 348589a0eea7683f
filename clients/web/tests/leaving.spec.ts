import { expect, type Page } from "@playwright/test";
import { SMALL_PHONE, test } from "./fixtures";
import { button, fillIn, open, ownTurn, resign, speak, start } from "./playing";
import { expectSound } from "./soundness";

const PASSWORD = "long enough";

const banner = (page: Page) => page.locator(".sign-in-banner");
const savedSignIn = (page: Page) => page.evaluate(() => localStorage.getItem("bura.sign-in"));

async function register(page: Page): Promise<string> {
  const name = `Nino ${Date.now()}`;
  await open(page, "account");
  await fillIn(page, "Take a name", name, PASSWORD);
  await expect(button(page, "Sign out")).toBeVisible();
  return name;
}

/** Changing the password elsewhere ends this page's sign-in, which it learns at its next call. */
async function endSignIn(page: Page, elsewhere: Page, name: string): Promise<void> {
  await open(elsewhere, "account");
  await fillIn(elsewhere, "Sign in", name, PASSWORD);
  await elsewhere.getByRole("link", { name }).click();
  const form = elsewhere.locator("form", { has: button(elsewhere, "Change password") });
  await form.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await form.getByLabel("New password").fill(PASSWORD);
  await button(elsewhere, "Change password").click();
  await expect(form.getByRole("status")).toContainText("Changed");
  await page.reload();
}

test("a deletion that an ended sign-in prevents is not shown as done", async ({ visit }) => {
  const page = await visit({ device: SMALL_PHONE });
  const name = await register(page);
  await endSignIn(page, await visit(), name);
  page.on("dialog", (dialog) => dialog.accept());
  await page.locator("form").last().getByLabel("Password").fill(PASSWORD);
  await button(page, "Delete account").click();
  await expect(banner(page)).toContainText("deletion was not confirmed");
  await expect(banner(page)).toBeInViewport({ ratio: 1 });
  await expectSound(page);
  await page.screenshot({ path: test.info().outputPath("not-deleted.png") });
  await fillIn(page, "Sign in", name, PASSWORD);
  await expect(button(page, "Play the computer")).toBeVisible();
  await expect(banner(page)).toHaveCount(0);
});

test("a player whose sign-in has ended is a guest only by choice", async ({ visit }) => {
  const page = await visit({ device: SMALL_PHONE });
  const name = await register(page);
  await endSignIn(page, await visit(), name);
  await open(page, "");
  await expect(banner(page)).toContainText(name);
  await page.reload();
  await button(page, "Play the computer").click();
  await expect(page.getByRole("alert")).toContainText("choose to go on as a guest");
  await speak(page, "ka");
  await expectSound(page);
  await page.screenshot({ path: test.info().outputPath("ended.png") });
  await speak(page, "en");
  await button(page, "Go on as a guest").click();
  await button(page, "Play the computer").click();
  await ownTurn(page);
});

test("a guest whom the service has lost is told, and deletes nobody else", async ({ visit }) => {
  const page = await visit();
  await start(page, "Nino", "Play the computer");
  await ownTurn(page);
  await open(page, "account");
  await page.evaluate(() => {
    const signIn = JSON.parse(localStorage["bura.sign-in"]);
    localStorage["bura.sign-in"] = JSON.stringify({ ...signIn, refreshToken: "forgotten" });
  });
  await page.reload();
  page.on("dialog", (dialog) => dialog.accept());
  await button(page, "Delete account").click();
  await expect(banner(page)).toContainText("You are now a new guest");
  await expect(button(page, "Delete account")).toBeEnabled();
  expect(await savedSignIn(page)).toContain("Nino");
});

test("a seated guest must end the match before signing in", async ({ visit }) => {
  const name = await register(await visit());
  const page = await visit();
  await start(page, "Dato", "Play the computer");
  await ownTurn(page);
  await open(page, "account");
  await fillIn(page, "Sign in", name, PASSWORD);
  await expect(page.getByRole("alert")).toContainText("would lose your seat");
  await open(page, "");
  await page.getByRole("link", { name: "Return to your match" }).click();
  await ownTurn(page);
  await resign(page);
  await open(page, "account");
  await fillIn(page, "Sign in", name, PASSWORD);
  await expect(page.getByRole("link", { name })).toBeVisible();
});

test("signing out clears the history in another tab", async ({ visit }) => {
  const page = await visit();
  const name = await register(page);
  const other = await page.context().newPage();
  await other.goto(new URL("#/history", page.url()).href);
  await expect(other.locator("h1")).toContainText(name);
  await button(page, "Sign out").click();
  await expect(other.locator("h1")).toContainText("Guest");
  await expect(banner(page)).toHaveCount(0);
});

for (const state of ["offline", "banned"]) {
  test(`a player who is ${state} can sign out`, async ({ visit, server }) => {
    const page = await visit();
    const name = await register(page);
    if (state === "offline") await page.context().setOffline(true);
    else await server.admin("ban", name).then(() => page.reload());
    await button(page, "Sign out").click();
    await expect(banner(page)).toContainText("did not confirm");
    expect(await savedSignIn(page)).toBeNull();
  });
}
