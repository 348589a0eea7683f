import { expect, type Page } from "@playwright/test";
import { newAccount } from "./account";
import { SMALL_PHONE, test } from "./fixtures";
import {
  button,
  choose,
  chooseHouseRules,
  invitationLink,
  layCard,
  making,
  ownTurn,
  replayedScore,
  start,
  toAct,
  verb,
} from "./playing";
import { recordOf } from "./records";
import { expectSound } from "./soundness";

const otherOf = (pages: Page[], page: Page) => pages.find((each) => each !== page) ?? page;

/** Picks a card that beats the one that was led, and says whether there is one. */
async function pickToBeat(page: Page): Promise<boolean> {
  for (const [index, card] of (await page.locator(".hand button").all()).entries()) {
    await page.keyboard.press(`${index + 1}`);
    await expect(card).toHaveAttribute("aria-pressed", "true");
    if (await verb(page, "B").and(page.locator(":enabled")).count()) return true;
  }
  return false;
}

test("a match to 3 with molodka and Crawford, and its rematch", async ({ visit }) => {
  const host = await visit();
  await choose(host, "3");
  await chooseHouseRules(host, "Molodka", "Crawford");
  const guest = await visit({ at: await invitationLink(host, "Nino"), device: SMALL_PHONE });
  await expect(guest.getByText("3 cards · to 3")).toBeVisible();
  await expect(guest.locator(".house-rules b")).toHaveText(["Molodka.", "Crawford."]);
  await expectSound(guest);
  await start(guest, "Levan", "Sit here");
  const pages = [host, guest];

  // Each hand goes to its leader, and the loser leads the next.
  const first = await toAct(pages);
  const second = otherOf(pages, first);
  const expectScore = (...score: number[]) =>
    expect(first.locator(".scoreboard b")).toHaveText(score.map(String));
  async function winByRaising(page: Page) {
    await expect(button(page, "Davi ×2")).toBeVisible();
    await expect(page.locator(".stake")).not.toContainText("Crawford");
    await button(page, "Davi ×2").click();
    await button(otherOf(pages, page), "Fold").click();
  }
  for (const page of [first, second, first]) await winByRaising(page);
  await expectScore(2, 1);

  async function expectCrawford(page: Page, key: string) {
    await expect(verb(page, key)).toBeVisible();
    await expect(page.locator(".stake")).toContainText("Crawford no raises");
    await expect(page.locator(".line-deal").last()).toContainText(/Hand 4.*Crawford hand/);
    await expect(verb(page, "R")).toHaveCount(0);
  }
  // The side that is ahead loses this hand: as soon as it can take a trick, it declares too few.
  for (let trick = 0; trick < 10; trick++) {
    if (trick === 1) await second.reload();
    await expectCrawford(second, "L");
    if (trick === 1) await expectSound(second);
    await making(second, () => layCard(second));
    await expectCrawford(first, "T");
    if (trick === 1) await expectSound(first);
    const hasStock = trick < 6;
    if (trick > 0 && hasStock && (await pickToBeat(first))) {
      await verb(first, "B").click();
      await expectCrawford(first, "D");
      await verb(first, "D").click();
      await button(first, "Declare anyway").click();
      break;
    }
    await making(first, () => layCard(first));
  }
  await expectScore(2, 2);

  // Both are now one point short, but Crawford comes once.
  await winByRaising(first);
  await expect(first.locator(".final-score")).toHaveText("3 : 2");
  await expect(first.locator(".line-deal", { hasText: "Crawford" })).toHaveCount(1);

  const review = await guest.getByRole("link", { name: "Review" }).getAttribute("href");
  await button(host, "Rematch").click();
  await expect(guest.locator(".plaque")).toContainText(/offered a rematch.*Molodka · Crawford/);
  await expectSound(guest);
  await button(guest, "Rematch").click();
  await expect(guest.locator(".hand button")).toHaveCount(3);
  await expect(guest.locator(".terms")).toHaveText("3 cards · to 3 · Molodka · Crawford");

  await host.goto(new URL(review ?? "", host.url()).href);
  expect(await replayedScore(host)).toEqual(host === first ? [3, 2] : [2, 3]);
  await expect(host.locator(".review")).toContainText("Molodka · Crawford", { timeout: 120_000 });
});

for (const [name, house, hand] of [
  ["Molodka", { molodka: true }, "KH QH JH"],
  ["Three aces", { three_aces: true }, "AS AH AD"],
] as const) {
  const named = new RegExp(name, "i");

  /** The coach and the computer would raise first, if they could. */
  async function sitDown(page: Page, site: string, terms: object) {
    const account = await newAccount(site);
    const record = { ...terms, house, raises: false };
    await account.open(page, `table/${await account.practise(record)}`);
    await ownTurn(page);
  }

  async function expectListed(page: Page) {
    await expect(page.locator(".line-result", { hasText: name })).toHaveCount(1);
    await expect(page.locator(".line-move", { hasText: `has ${name}` })).toHaveCount(1);
  }

  test(`${name} is offered and advised by its own name`, async ({ visit, server }) => {
    const page = await visit();
    // One hand, since in the next the computer might be dealt the same.
    await sitDown(page, server.url, {
      ...recordOf([hand, "JS QD KD"], "QC", "1 lead JS"),
      target: 1,
    });
    await expect(page.locator(".prompt")).toContainText(named);
    await expect(page.locator(".ranked.best .move-text")).toContainText(name);
    await expect(page.locator(".ranked.best small")).toContainText(named);
    await button(page, name).click();
    await expectListed(page);
  });

  test(`${name} is announced to the other side by its own name`, async ({ visit, server }) => {
    const page = await visit();
    await sitDown(page, server.url, recordOf(["JS QD KD", hand], "QC", ""));
    // These last under a second, which polling could miss, even at every frame.
    const seen = await page.evaluateHandle((name) => {
      const places = new Set<string>();
      new MutationObserver(() => {
        for (const place of ["bubble", "plaque", "tag"]) {
          const texts = [...document.querySelectorAll(`.${place}`)].map((each) => each.textContent);
          if (texts.some((text) => text.toLowerCase().includes(name))) places.add(place);
        }
      }).observe(document.body, { subtree: true, childList: true, characterData: true });
      return places;
    }, name.toLowerCase());
    await layCard(page);
    await expect
      .poll(() => seen.evaluate((places) => [...places].sort()))
      .toEqual(["bubble", "plaque", "tag"]);
    await expectListed(page);
  });
}

test("closed throws lie face down, and the coach counts what was seen", async ({ visit }) => {
  const host = await visit();
  await choose(host, "5 cards");
  await chooseHouseRules(host, "Closed throws");
  await expect(host.locator(".welcome")).toContainText("throws go face down");
  const guest = await visit({ at: await invitationLink(host, "Nino") });
  await start(guest, "Levan", "Sit here");
  const taker = await toAct([host, guest]);
  const thrower = otherOf([host, guest], taker);
  await making(taker, () => layCard(taker));
  await toAct([thrower]);
  // The card is gathered so soon that a busy page may draw no frame with it.
  const back = await taker.evaluateHandle(() => {
    const back = { wasLaid: false };
    new MutationObserver(() => {
      back.wasLaid ||= document.querySelector(".laid.far .back") !== null;
    }).observe(document.body, { subtree: true, childList: true });
    return back;
  });
  await layCard(thrower);
  await expect.poll(() => back.evaluate(({ wasLaid }) => wasLaid)).toBe(true);
  await expect(taker.locator(".line-move").last()).toContainText("throws 1 face down");
  await expect(taker.locator(".pile b")).toHaveText("2");
  await expect(taker.locator(".coach .figure", { hasText: "≈" })).toHaveText(
    /^You\s*\d+ seen\s*≈ \d+$/,
  );
});

test("the 36-card deck is dealt, and has its own odds", async ({ visit }) => {
  const page = await visit({ device: SMALL_PHONE });
  await chooseHouseRules(page, "36-card deck");
  await expect(page.locator(".welcome")).toContainText("Thirty-six cards, and throws go face down");
  await page.locator(".welcome a").click();
  // 32 unseen cards make 4,960 hands.
  await expect(page.locator("table", { hasText: "3 cards · 36-card deck" })).toContainText(
    "/ 4,960",
  );
  await expect(page.locator("section", { hasText: "Taker draws last" })).toContainText("(5 cards)");
  await expectSound(page);
  await page.goBack();
  await start(page, "Nino", "Play the computer");
  await expect(page.locator(".deck b")).toHaveText("30");
});
