import { expect, type Page } from "@playwright/test";
import { newAccount, newRegistered } from "./account";
import { test } from "./fixtures";
import { button, choose, chooseHouseRules, fillIn } from "./playing";

async function anotherTab(page: Page, path: string): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.goto(new URL(`#/${path}`, page.url()).href);
  return tab;
}

/** The call is made, and its answer never comes. */
const loseAnswers = (page: Page, method: RegExp) =>
  page.route(method, (route) => route.fetch().then(() => route.abort()));

test("a second tab keeps the first one's choices, and follows its sign-in", async ({
  visit,
  server,
}) => {
  await newRegistered(server.url, "Two Tabs");
  const page = await visit();
  const tab = await anotherTab(page, "history");
  await expect(tab.locator("main h1")).toBeVisible();
  await chooseHouseRules(page, "Crawford");
  await choose(tab, "7");
  await page.reload();
  await expect(page.locator(".house-button b")).toHaveText("1");

  await page.goto(new URL("#/account", page.url()).href);
  await fillIn(page, "Sign in", "Two Tabs", "known to one");
  await expect(tab.locator("main h1")).toHaveText("Two Tabs");
  await expect(tab.getByRole("link", { name: "Challenge" })).toHaveCount(0);
});

test("a deletion whose answer is lost makes no new guest", async ({ visit, server }) => {
  const page = await visit();
  await (await newAccount(server.url)).open(page, "account");
  await loseAnswers(page, /DeleteAccount/);
  page.on("requestfailed", () => page.unrouteAll({ behavior: "ignoreErrors" }));
  page.on("dialog", (dialog) => dialog.accept());
  await button(page, "Delete account").click();
  await expect(page.getByRole("link", { name: "Sign in" })).toBeVisible();
  await expect(page.locator("main")).not.toContainText(/new guest|not confirmed/);
});

test("a registration whose answer is lost says how to get back in", async ({ visit, server }) => {
  const page = await visit();
  await (await newAccount(server.url)).open(page, "account");
  await loseAnswers(page, /Register/);
  const lost = page.waitForEvent("requestfailed");
  await fillIn(page, "Take a name", "Lost Answer", "known to one");
  await lost;
  await page.goto("about:blank");
  const elsewhere = await visit({ at: "#/account" });
  await fillIn(elsewhere, "Sign in", "Lost Answer", "known to one");
  await expect(elsewhere.getByRole("link", { name: "Lost Answer" })).toBeVisible();
  // The guest's token ends after ten minutes. Here one that the service does not know stands in.
  await page.route(/RefreshToken/, (route) =>
    route.continue({ postData: Buffer.from("\n\u0001x") }),
  );
  await page.goto(server.url);
  await button(page, "Play the computer").click();
  await expect(page.locator(".sign-in-banner")).toContainText(
    /You asked to register as .?Lost Answer/,
  );
});
