import { expect, type Page } from "@playwright/test";
import { SMALL_PHONE, test } from "./fixtures";
import {
  button,
  cardsIn,
  choose,
  chooseHouseRules,
  invitationLink,
  layCard,
  making,
  replayedScore,
  start,
  toAct,
  verb,
} from "./playing";
import { expectSound } from "./soundness";

const otherOf = (pages: Page[], page: Page) => pages.find((each) => each !== page) ?? page;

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

  for (let trick = 0; trick < 10; trick++) {
    if (trick === 5) await second.reload();
    for (const page of [second, first]) {
      await expect(verb(page, page === second ? "L" : "T")).toBeVisible();
      await expect(page.locator(".stake")).toContainText("Crawford no raises");
      await expect(page.locator(".line-deal").last()).toContainText(/Hand 4.*Crawford hand/);
      await expect(verb(page, "R")).toHaveCount(0);
      if (trick === 1) await expectSound(page);
      await making(page, () => layCard(page));
    }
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

/** How much a card is worth keeping, given the rest of the hand. */
type Keeping = (card: string, hand: string[], trump: string) => number;
const suited: Keeping = (card, hand, trump) =>
  card.endsWith(trump) ? 0 : hand.filter((each) => each.at(-1) === card.at(-1)).length;
const aces: Keeping = (card) => Number(card.startsWith("A"));

// Nobody can fix a deal, so both seats collect. That succeeds in about every other hand, of 41.
for (const [name, worth] of [
  ["Molodka", suited],
  ["Three aces", aces],
] as const) {
  test(`${name} is announced by its own name`, async ({ visit }) => {
    test.slow();
    const host = await visit();
    await host.getByLabel("Another number of points").selectOption("21");
    await chooseHouseRules(host, name);
    const guest = await visit({ at: await invitationLink(host, "Nino") });
    await start(guest, "Levan", "Sit here");
    const pages = [host, guest];

    let holder = await toAct(pages);
    while (!(await button(holder, name).isVisible())) {
      const hand = (await cardsIn(holder, ".hand")).map(String);
      const trump = (await holder.locator(".stock .chip").getAttribute("aria-label")) ?? "";
      const worths = hand.map((card) => worth(card, hand, trump.charAt(0).toUpperCase()));
      await making(holder, () => layCard(holder, worths.indexOf(Math.min(...worths))));
      holder = await toAct(pages);
    }
    const other = otherOf(pages, holder);
    const named = new RegExp(name, "i");
    // The coach would raise first.
    await button(holder, "Davi ×2").click();
    await button(other, "Accept").click();
    await expect(holder.locator(".prompt")).toContainText(named);
    await expect(holder.locator(".ranked.best .move-text")).toContainText(name);
    await expect(holder.locator(".ranked.best small")).toContainText(named);
    // These last under a second, which polling could miss, even at every frame.
    const seen = await other.evaluateHandle((name) => {
      const places = new Set<string>();
      new MutationObserver(() => {
        for (const place of ["bubble", "plaque", "tag"]) {
          const texts = [...document.querySelectorAll(`.${place}`)].map((each) => each.textContent);
          if (texts.some((text) => text.toLowerCase().includes(name))) places.add(place);
        }
      }).observe(document.body, { subtree: true, childList: true, characterData: true });
      return places;
    }, name.toLowerCase());
    await button(holder, name).click();
    await expect
      .poll(() => seen.evaluate((places) => [...places].sort()))
      .toEqual(["bubble", "plaque", "tag"]);
    for (const page of pages) {
      await expect(page.locator(".line-result", { hasText: name })).toHaveCount(1);
      await expect(page.locator(".line-move", { hasText: `has ${name}` })).toHaveCount(1);
    }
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
  const back = taker.waitForFunction(() => document.querySelector(".laid.far .back"));
  await Promise.all([back, layCard(thrower)]);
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
