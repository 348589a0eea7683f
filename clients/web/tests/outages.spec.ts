import { expect, type Page } from "@playwright/test";
import { PuzzleService } from "../src/gen/bura/v1/puzzle_pb";
import { newAccount } from "./account";
import { test as base, SMALL_PHONE } from "./fixtures";
import {
  button,
  inMidHand,
  making,
  open,
  ownTurn,
  playCarelessly,
  speak,
  tapMove,
} from "./playing";
import { SeparateServices } from "./separate-services";
import { damagedText, expectSound } from "./soundness";

const AWAY = "Accounts, ratings and past matches cannot be reached";

const test = base.extend<{ services: SeparateServices; tokenSeconds: number }>({
  tokenSeconds: [3600, { option: true }],
  services: async ({ tokenSeconds }, use) => {
    const services = new SeparateServices({ BURA_TOKEN_SECONDS: String(tokenSeconds) });
    try {
      await services.start();
      await use(services);
    } finally {
      await services.remove();
    }
  },
});

const stored = (page: Page, key: string) =>
  page.evaluate((name) => JSON.parse(localStorage.getItem(name) ?? "{}"), key);

async function expectAlert(page: Page, english: string, georgian: string): Promise<void> {
  await expect(page.getByRole("alert")).toContainText(english);
  await expectSound(page);
  await speak(page, "ka");
  await expect(page.getByRole("alert")).toContainText(georgian);
  expect(await damagedText(page)).toEqual([]);
  await speak(page, "en");
}

test("what needs the database says so and comes back, and the rest works on", async ({
  visit,
  services,
}) => {
  const account = await newAccount(services.url);
  const { puzzle } = await account.api(PuzzleService).getDailyPuzzle({});
  const page = await visit({ at: services.url });
  await account.open(page, "puzzles/daily");
  await expect(page.locator(".standing")).toContainText("1500");

  await services.kill("players");
  await page.reload();
  await expect(page.locator(".standing")).toContainText("may not count");
  for (const move of puzzle?.view?.legalMoves.slice(0, 1) ?? []) await tapMove(page, move);
  await expect(page.locator(".verdict")).toBeVisible();
  await open(page, `replay/${await account.playBadly()}`);
  await expect(page.locator(".hand .card")).toHaveCount(3);
  await expect(page.locator(".graph")).toBeVisible();
  await open(page, "");
  await button(page, "Play the computer").click();
  await ownTurn(page);

  const tabs: Page[] = [];
  for (const name of ["progress", "puzzles/mistakes", "history", "leaders"]) {
    const tab = await page.context().newPage();
    await tab.goto(`${services.url}#/${name}`);
    tabs.push(tab);
  }
  for (const tab of tabs) await expect(tab.getByRole("alert"), tab.url()).toContainText(AWAY);
  await services.serve("players");
  for (const tab of tabs) await expect(tab.locator(".problem, .awaiting")).toHaveCount(0);
});

test.describe(() => {
  test.use({ tokenSeconds: 3 });

  test("a seat outlives its token, a lost match is told, and the sign-in stays", async ({
    visit,
    services,
  }) => {
    const page = await inMidHand(await visit({ at: services.url, device: SMALL_PHONE }));
    const signIn = await stored(page, "bura.sign-in");
    await services.kill("players");
    const { expiresAt } = await stored(page, "bura.access");
    await expect.poll(Date.now).toBeGreaterThan(expiresAt + 1000);
    await page.reload();
    await ownTurn(page);
    await making(page, () => playCarelessly(page));
    const table = page.url();
    await open(page, "leaders");
    await expectAlert(page, AWAY, "დროებით მიუწვდომელია");
    await services.serve("players", "empty");
    await expectAlert(page, "until its host", "შეჩერებულია");
    await services.kill("players");
    await services.serve("players");
    await expect(page.locator(".problem, .awaiting")).toHaveCount(0);

    await page.goto(table);
    await expect(page.locator(".felt")).toBeVisible();
    await services.wipeRedis();
    await expectAlert(page, "This match was lost", "დაიკარგა");
    await page.reload();
    await expectAlert(page, "There is no such table. The server lost", "შესაძლოა");
    expect(await stored(page, "bura.sign-in")).toEqual(signIn);

    const asked: string[] = [];
    page.on("request", (each) => each.url().endsWith("/GetTable") && asked.push(each.url()));
    await open(page, "");
    await button(page, "Play the computer").click();
    await ownTurn(page);
    await page.goto("about:blank");
    expect(asked).toEqual([]);
    await services.wipeRedis();
    await page.goto(services.url);
    await expectAlert(page, "An unfinished match of yours is gone", "აღარ იძებნება");
    const askedOnce = asked.length;
    expect(askedOnce).toBeGreaterThan(0);
    await page.reload();
    await button(page, "Dismiss").click();
    await expect(page.getByRole("alert")).toHaveCount(0);
    await page.reload();
    await expect(page.locator(".open-tables")).not.toContainText("Loading");
    await expect(page.getByRole("alert")).toHaveCount(0);
    expect(asked).toHaveLength(askedOnce);
  });
});
