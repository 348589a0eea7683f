import { expect } from "@playwright/test";
import { PHONE, test } from "./fixtures";
import {
  button,
  cardsIn,
  choose,
  invitationLink,
  making,
  open,
  playCarelessly,
  resign,
  say,
  start,
  toAct,
} from "./playing";
import { expectSound } from "./soundness";

const MARKUP_NAME = "<img src=x onerror=alert(1)>";
const MARKUP_CHAT = '<script>alert(1)</script><a href="x">&amp; გამარჯობა</a>';

test("four browsers share a table, a chat and a rematch; markup stays text", async ({ visit }) => {
  const host = await visit();
  await choose(host, "2 vs 2");
  const at = await invitationLink(host, MARKUP_NAME);
  const pages = [host];
  for (const name of ["Nino", "Levan", "Tamar"]) {
    const page = await visit({ at, device: name === "Tamar" ? PHONE : undefined });
    await expect(page.locator(".places")).toContainText(MARKUP_NAME);
    await page.getByLabel("Your name").fill(name);
    await button(page, "Sit here").first().click();
    await expect(host.locator(".places")).toContainText(name);
    pages.push(page);
  }
  await expectSound(host);
  const place = (name: string) => host.locator(".places li", { hasText: name });
  await place("Tamar").getByRole("button", { name: "Make partner" }).click();
  await expect(place("Tamar")).toContainText("Team 1");
  await expect(place("Levan")).toContainText("Team 2");
  await button(host, "Start").click();
  for (const page of pages) await expect(page.locator(".hand button")).toHaveCount(5);
  const hands = await Promise.all(pages.map((page) => cardsIn(page, ".hand")));
  expect(new Set(hands.flat()).size).toBe(20);
  await expect(host.locator(".seat.far")).toContainText(/Tamar\s*partner/);
  await expect(host.locator(".seat.left")).toContainText("Nino");

  await say(host, MARKUP_CHAT);
  for (const page of pages) {
    await expect(page.getByRole("log", { name: "Chat" })).toContainText(
      `${MARKUP_NAME} ${MARKUP_CHAT}`,
    );
    await expect(page.locator("main img, main script, main a")).toHaveCount(0);
  }
  const phone = pages[3] ?? host;
  await expectSound(phone);

  await phone.getByText("Follow, mute or report").click();
  await phone.getByRole("group", { name: MARKUP_NAME }).getByText("Mute").click();
  await expect(button(phone, "Unmute")).toBeVisible();
  await say(host, "unheard");
  await expect(host.getByRole("log", { name: "Chat" })).toContainText("unheard");
  await say(phone, "heard");
  await expect(phone.getByRole("log", { name: "Chat" })).toContainText("Tamar heard");
  await expect(phone.getByRole("log", { name: "Chat" })).not.toContainText("unheard");
  await button(phone, "Report").first().click();
  await phone.getByLabel("What happened?").fill("rude");
  await phone.keyboard.press("Enter");
  await expect(button(phone, "Reported")).toBeVisible();

  for (let move = 0; move < 4; move++) {
    const page = await toAct(pages);
    await making(page, () => playCarelessly(page));
  }
  await resign(host);
  await expect((pages[1] ?? host).locator(".plaque.final")).toContainText("You win the match!");

  const finished = host.url();
  await button(host, "Rematch").click();
  for (const page of pages.slice(1)) {
    await expect(page.getByText("You are offered a rematch.")).toBeVisible();
    await button(page, "Rematch").click();
  }
  for (const page of pages) await expect(page.locator(".hand button")).toHaveCount(5);
  expect(new Set([finished, ...pages.map((page) => page.url())]).size).toBe(2);
});

test("a call is worked out by the coach, and a fold scores", async ({ visit }) => {
  const host = await visit();
  const guest = await visit({ at: await invitationLink(host, "Nino") });
  await start(guest, "Levan", "Sit here");
  const caller = await toAct([host, guest]);
  const other = caller === host ? guest : host;
  await button(caller, "Davi ×2").click();
  await expect(other.locator(".bubble")).toHaveText("Davi!");
  await expect(other.locator(".call-sum")).toContainText("1 / (2 × 2) = 25%");
  await expect(other.locator(".coach .doubt")).toHaveText(/^(±\d+%, nine times in ten)?$/);
  await expect(other.locator(".ranked.best b").last()).toHaveText(
    await other.locator(".figure", { hasText: "win the match" }).locator("b").innerText(),
  );
  await expectSound(other);
  await button(other, "Se ×3").click();
  await expect(caller.locator(".call-sum")).toContainText("1 / (2 × 3) = 16.7%");
  await button(caller, "Fold").click();
  await expect(other.locator(".scoreboard b")).toHaveText(["2", "0"]);
  await expect(caller.locator(".scoreboard b")).toHaveText(["0", "2"]);
});

test("a rated match from the queue is watched, reviewed and ranked", async ({ visit }) => {
  const [nino, levan] = [await visit(), await visit()];
  for (const page of [nino, levan]) {
    await choose(page, "5 cards");
    await page.getByLabel("Sukhoi").check();
    await page.getByLabel("Rated, with no coach").check();
  }
  const winnerName = `Winner ${Date.now()}`;
  await start(nino, winnerName, "Find a match");
  await expect(nino.getByText("1 in this queue")).toBeVisible();
  await nino.reload();
  await start(levan, "Levan", "Find a match");
  const leader = await toAct([nino, levan]);
  await expect(nino.locator(".top-bar")).toContainText("5 cards · to 11 · Sukhoi · rated");
  await expect(nino.getByRole("region", { name: "Coach" })).toHaveCount(0);
  const clock = leader.locator(".near .clock b");
  await expect(clock).not.toHaveText(await clock.innerText());

  const watcher = await visit({ at: "#/watch" });
  await watcher.locator("li", { hasText: winnerName }).getByRole("link").click();
  await expect(watcher.locator(".held .card")).toHaveCount(10);
  expect(await cardsIn(watcher, "main")).toEqual(await cardsIn(nino, ".stock"));
  await making(leader, () => playCarelessly(leader));
  await expect(watcher.locator(".line-move")).toHaveText(
    await leader.locator(".line-move").allTextContents(),
  );
  await expect(watcher.locator(".hand, .chat")).toHaveCount(0);
  await expectSound(watcher);

  await resign(levan);
  await expect(watcher.locator(".plaque.final")).toContainText(/Levan.: resigned/);
  await expect(nino.locator(".rating-change")).toHaveText(/Rating \+\d+/);
  await expect(levan.locator(".rating-change")).toHaveText(/Rating −\d+/);
  await levan.getByRole("link", { name: "Review" }).click();
  await expect(levan.locator(".graph")).toBeVisible();
  await nino.getByRole("link", { name: "Leaderboard" }).click();
  await choose(nino, "Everyone");
  await expect(async () => {
    await nino.reload();
    await expect(nino.locator("tr.own")).toContainText(winnerName, { timeout: 2000 });
  }).toPass();
  await expect(nino.locator("tr.own")).toContainText("1658?");
  await expectSound(nino);
});

test("a pasted link works as a code, and history puts one's own side first", async ({ visit }) => {
  const [host, friend] = [await visit(), await visit()];
  const address = await invitationLink(host, "Nino");
  await friend.getByLabel("Have an invitation code?").fill(`Come and play: ${address} `);
  await button(friend, "Join").click();
  await expect(friend.locator(".places")).toContainText("Nino");
  await start(friend, "Levan", "Sit here");
  const caller = await toAct([host, friend]);
  const folder = caller === host ? friend : host;
  await button(caller, "Davi ×2").click();
  await button(folder, "Fold").click();
  await expect(folder.locator(".scoreboard p:not(.own) b")).toHaveText("1");
  await resign(folder);

  for (const [page, names] of [
    [host, "Nino — Levan"],
    [friend, "Levan — Nino"],
  ] as const) {
    await open(page, "history");
    await expect(async () => {
      await page.reload();
      await expect(page.locator(".pairing")).toContainText(names, { timeout: 2000 });
    }).toPass();
    await expect(page.locator(".pairing")).toContainText(": resigned");
    await expect(page.locator(".pairing a")).toHaveText(page === host ? "Levan" : "Nino");
    await expect(page.locator(".outcome b")).toHaveText(page === caller ? "1 : 0" : "0 : 1");
  }
});
