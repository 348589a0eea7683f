/** A host takes the starter folder to a site of their own, with no rebuild. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, expect, type Page } from "@playwright/test";
import { MatchmakerService } from "../src/gen/bura/v1/matchmaker_pb";
import { newAccount } from "./account";
import { chromiumPath } from "./chromium";
import { test as base, SMALL_PHONE } from "./fixtures";
import { button, fillIn, open, resign, speak } from "./playing";
import { BURA, env } from "./server";
import { crampedParts, damagedText, expectSound } from "./soundness";

const NAME = "Vera Street Card Club";

function writeSite(folder: string): void {
  execFileSync(BURA, ["site", "init", folder], { env });
  const settings = readFileSync(join(folder, "site.toml"), "utf8")
    .replace('\nname = "My Bura club"', `\nname = { en = "${NAME}", ru = "Клуб на Вере" }`)
    .replace("# contact", "contact")
    .replace("# terms_version", "terms_version")
    .replace("target = 11", "target = 7");
  const files = {
    "site.toml": settings,
    "terms.ru.md": "# Условия\n\nИграйте честно. <script>alert(1)</script>",
    "words/ru.json": JSON.stringify({ "lessons.first-hand.title": "Наш первый урок" }),
    "words/en.json": JSON.stringify({
      "pages.ways.computer.button": "Deal me in",
      "trainer.lessons.title": "Our school",
    }),
    "words/de.json": JSON.stringify({ pages: { languageName: "Deutsch", join: "Beitreten" } }),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

const test = base.extend<object, { folder: string }>({
  folder: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), "bura-site-"));
      writeSite(folder);
      await use(folder);
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  serverFlags: [({ folder }, use) => use(`--site-dir ${folder}`), { scope: "worker" }],
});

test.describe.configure({ mode: "default" });

async function expectWhole(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  expect([...(await damagedText(page)), ...(await crampedParts(page))]).toEqual([]);
  await expectSound(page);
}

/** The page notes it only once the server has recorded it. */
const acceptedTerms = (page: Page) =>
  page.evaluate(() => JSON.parse(localStorage["bura.sign-in"] ?? "{}").acceptedTerms);

test("the site has the host's name, look, words and terms in every language", async ({ visit }) => {
  const page = await visit({ device: SMALL_PHONE, locale: "ru-RU" });
  await expect(page.locator(".brand")).toHaveText("Клуб на Вере");
  await expect(page.locator(".brand img")).toHaveJSProperty("naturalHeight", 96);
  await expect(page.locator(".welcome")).toHaveCSS("background-image", /rgb\(29, 78, 120\)/);
  await expect(page.getByRole("radio", { name: "7", exact: true })).toBeChecked();
  await expect(page.locator(".site-footer a")).toHaveText([
    "Условия",
    "Privacy",
    "Связаться с нами",
  ]);
  await open(page, "learn");
  await expect(page.getByText("Наш первый урок")).toBeVisible();
  await speak(page, "en");
  await expect(page.getByRole("heading", { name: "Our school" })).toBeVisible();
  await open(page, "");
  await speak(page, "de");
  await expect(button(page, "Beitreten")).toBeVisible();
  await expect(button(page, "Deal me in")).toBeVisible();
  await page.route("**/words-ka-*", (route) => route.abort(), { times: 1 });
  await page.locator("select.language").selectOption("ka");
  await expect(page.getByRole("alert")).toContainText("That language could not be fetched");
  await speak(page, "ka");
  await expect(page).toHaveTitle(new RegExp(`ბურა · ${NAME}$`));
  await expectWhole(page, "lobby");

  await speak(page, "ru");
  const play = page.locator(".way button[type=submit]").first();
  await play.click();
  await expect(page.getByRole("dialog")).toContainText("<script>alert(1)</script>");
  await expectWhole(page, "terms");
  await button(page, "Не сейчас").click();
  await expect(page.getByRole("alert")).toHaveText("Чтобы продолжить, нужно принять условия.");
  await page.evaluate(() => {
    const request = navigator.wakeLock.request.bind(navigator.wakeLock);
    navigator.wakeLock.request = (type) => {
      document.body.dataset.awake = type;
      return request(type);
    };
  });
  await play.click();
  await button(page, "Принимаю").click();
  await expect(page.locator(".card.back:visible image").first()).toBeVisible();
  await expect(page.locator("body")).toHaveAttribute("data-awake", "screen");
  await expect.poll(() => acceptedTerms(page)).toBe("2027-01");
  await expectWhole(page, "table");
});

test("terms come before registering, and before a seat that an address leads to", async ({
  visit,
  server,
}) => {
  const page = await visit({ at: "#/account" });
  await fillIn(page, "Take a name", "Keti", "a long password");
  await button(page, "I accept").click();
  await expect(page.getByRole("heading", { name: "Keti" })).toBeVisible();
  await expect.poll(() => acceptedTerms(page)).toBe("2027-01");

  const other = await newAccount(server.url);
  const { seating } = await other.api(MatchmakerService).playComputer({ rules: { variant: 1 } });
  await other.open(page, `table/${seating?.tableId}`);
  await button(page, "Not now").click();
  await expect(page.locator(".felt")).toHaveCount(0);
  await button(page, "Read the terms").click();
  await button(page, "I accept").click();
  await expect(page.locator(".felt")).toBeVisible();
});

test("Chromium's install check passes", async ({ server }) => {
  // The headless shell passes any page, and a private window none.
  const whole = { channel: "chromium", executablePath: chromiumPath("chromium") };
  const browser = await chromium.launchPersistentContext("", whole);
  const page = browser.pages()[0] ?? (await browser.newPage());
  const tools = await browser.newCDPSession(page);
  async function faultsAt(path: string) {
    await page.goto(new URL(path, server.url).href);
    const { installabilityErrors } = await tools.send("Page.getInstallabilityErrors");
    return installabilityErrors.map(({ errorId }) => errorId);
  }
  try {
    expect(await faultsAt("terms")).toContain("no-manifest");
    expect(await faultsAt("")).toEqual([]);
    expect(JSON.parse((await tools.send("Page.getAppManifest")).data ?? "").name).toBe(NAME);
  } finally {
    await browser.close();
  }
});

test("it shares a link, reloads after an upgrade, and says when it is offline", async ({
  visit,
  server,
  folder,
}) => {
  const page = await visit({ device: { ...SMALL_PHONE, serviceWorkers: "allow" } });
  await page.addInitScript(() => {
    navigator.share = async (data) => {
      document.body.dataset.shared = data?.url;
    };
  });
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.reload();

  await page.locator(".way button[type=submit]").last().click();
  await button(page, "I accept").click();
  await button(page, "Share").click();
  await expect(page.locator("body")).toHaveAttribute("data-shared", page.url());
  expect(await damagedText(page)).toEqual([]);
  await open(page, "");
  await button(page, "Deal me in").click();
  await expect(page.locator(".felt")).toBeVisible();
  const kept = await page.evaluate(async () => {
    const all = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    const requests = await Promise.all(all.map((cache) => cache.keys()));
    return requests.flat().map(({ url }) => new URL(url).pathname);
  });
  expect(kept).toEqual(["/offline", "/document.css"]);

  await server.stop("SIGTERM");
  const tab = await page.context().newPage();
  await tab.goto(server.url);
  await expect(tab.getByRole("heading")).toHaveText("No connection");
  await expect(tab.locator("html")).toHaveCSS("background-color", "rgb(27, 20, 18)");
  await tab.close();

  writeFileSync(join(folder, "site.toml"), 'name = "New name"\nterms_version = "2027-02"');
  await server.start();
  await resign(page);
  await expect(page.locator(".brand")).toHaveText(NAME);
  await open(page, "");
  await expect(page.locator(".brand")).toHaveText("New name");
  await button(page, "Deal me in").click();
  await expect(page.getByRole("dialog")).toContainText("These terms have changed");
});
