/** Using the site as a person does: only by what is on the page. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import type { Face } from "../src/cards/cards";
import type { Verb } from "../src/gen/bura/v1/game_pb";
import { BURA } from "./server";

export const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true });

export const open = (page: Page, name: string) => page.goto(new URL(`#/${name}`, page.url()).href);

export const version = async (page: Page) =>
  Number(await page.locator(".felt").getAttribute("data-version"));

export const cardsIn = (page: Page, where: string) =>
  page
    .locator(`${where} [data-card]`)
    .evaluateAll((cards) => cards.map((card) => card.getAttribute("data-card")));

export async function choose(page: Page, ...options: string[]): Promise<void> {
  for (const name of options) await page.getByRole("radio", { name, exact: true }).check();
}

export async function speak(page: Page, language: string): Promise<void> {
  await page.locator("select.language").selectOption(language, { force: true });
  await expect(page.locator("html")).toHaveAttribute("lang", language);
}

export async function chooseHouseRules(page: Page, ...titles: string[]): Promise<void> {
  await page.locator(".house-button").click();
  for (const name of titles) await page.getByRole("checkbox", { name, exact: true }).check();
  await page.keyboard.press("Escape");
}

export async function start(page: Page, name: string, way: string): Promise<void> {
  await page.getByLabel("Your name").fill(name);
  await button(page, way).click();
}

/** How long a person looks before they press. A page that guards presses ignores a quicker one. */
export const LOOK_MS = 560;

export async function lookAt(control: Locator): Promise<void> {
  await control.scrollIntoViewIfNeeded();
  await control.page().waitForTimeout(LOOK_MS);
}

export async function fillIn(
  page: Page,
  title: string,
  name: string,
  password: string,
): Promise<void> {
  const form = page.locator("form", { has: button(page, title) });
  await form.getByLabel("Name").fill(name);
  await form.getByLabel("Password").fill(password);
  await button(page, title).click();
}

/** Waits, and says whether it is this player's turn; if not, the match is over. */
export async function ownTurn(page: Page): Promise<boolean> {
  await page.locator(".actions button, .plaque.final").first().waitFor();
  return !(await page.locator(".plaque.final").isVisible());
}

/** Makes the move, and waits until the table shows it. */
export async function making(page: Page, move: () => Promise<void>): Promise<void> {
  const before = await version(page);
  await move();
  await page.locator(`.felt:not([data-version="${before}"])`).waitFor();
}

export const verb = (page: Page, key: string) =>
  page.locator(`.actions [aria-keyshortcuts="${key}"]`);

/** With keys alone: accepts any call, and otherwise plays the first cards and never beats. */
export async function playCarelessly(page: Page): Promise<void> {
  for (const key of ["A", "U"]) {
    if (await verb(page, key).isVisible()) return page.keyboard.press(key);
  }
  await page.keyboard.press("Escape");
  const key = (await verb(page, "L").isVisible()) ? "L" : "T";
  for (let card = 1; !(await verb(page, key).isEnabled()); card++) {
    await page.keyboard.press(String(card));
  }
  await page.keyboard.press(key === "L" ? "Enter" : key);
}

/** Leads or throws one card, so whoever led the first trick takes them all. */
export async function layCard(page: Page, index = 0): Promise<void> {
  await page.keyboard.press("Escape");
  const card = page.locator(".hand button").nth(index);
  if ((await card.getAttribute("aria-pressed")) === "false")
    await page.keyboard.press(`${index + 1}`);
  await verb(page, "L").or(verb(page, "T")).click();
}

/** Picks the cards that the coach marks, and presses the button that it names. */
export async function followTheCoach(page: Page, press: "click" | "tap"): Promise<void> {
  const [word = ""] = (await page.locator(".ranked.best .move-text").innerText()).split(/\s/);
  const marked = page.locator('.hand .advised[aria-pressed="false"]');
  while (await marked.count()) await marked.first()[press]({ position: { x: 20, y: 50 } });
  await page.locator(".actions button", { hasText: word }).first()[press]();
}

/** It raises whenever a hand is still worth 1, which keeps a match short. */
export async function playToTheEnd(page: Page, play: () => Promise<void>): Promise<void> {
  const davi = verb(page, "R").filter({ hasText: "×2" });
  while (await ownTurn(page)) {
    await making(page, async () => ((await davi.isVisible()) ? page.keyboard.press("R") : play()));
  }
}

/** Downloads the record from the review page, and has the rules replay it. */
export async function replayedScore(page: Page): Promise<number[]> {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.locator(".download").click(),
  ]);
  const input = readFileSync(await download.path());
  return JSON.parse(execFileSync(BURA, ["replay", "-", "--json"], { input }).toString()).score;
}

export async function resign(page: Page): Promise<void> {
  await button(page, "Resign").click();
  await button(page, "Yes, give up the match").click();
  await expect(page.locator(".plaque.final")).toContainText("You lose the match");
}

export async function invitationLink(host: Page, name: string): Promise<string> {
  await start(host, name, "Invite friends");
  return host.getByLabel("Send this link").inputValue();
}

export async function say(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
  await page.getByRole("textbox", { name: "Message" }).blur();
}

/** Whichever of them is to act. */
export async function toAct(pages: Page[]): Promise<Page> {
  const isToAct = () => Promise.all(pages.map((page) => page.locator(".actions button").count()));
  let found: Page | undefined;
  await expect
    .poll(
      async () => {
        found = pages[(await isToAct()).findIndex(Boolean)];
        return found !== undefined;
      },
      { intervals: [50, 100] },
    )
    .toBe(true);
  return found as Page;
}

/** Against the computer, on the player's turn, with a trick already taken. */
export async function inMidHand(page: Page): Promise<Page> {
  await choose(page, "5 cards");
  await start(page, "Nino", "Play the computer");
  while ((await ownTurn(page)) && !(await page.locator(".pile b").count())) {
    await making(page, () => playCarelessly(page));
  }
  return page;
}

const VERB_KEYS = " LBTUMDRAF";

export const codeOf = ({ rank, suit }: Face) =>
  `${" ,6,7,8,9,J,Q,K,10,A".split(",")[rank]}${" SHDC"[suit]}`;

/** The server's sentence as a page has it, where each suit is a picture. */
export const withoutSuits = (text = "") => text.replace(/[♠♥♦♣]/g, "");

/** Taps a move's cards, and then its button. */
export async function tapMove(page: Page, move: { verb: Verb; cards: Face[] }): Promise<void> {
  const press = verb(page, VERB_KEYS.charAt(move.verb));
  await press.waitFor();
  for (const card of move.cards) {
    const held = page.locator(`.hand button:has([data-card="${codeOf(card)}"])`);
    if ((await held.getAttribute("aria-pressed")) === "false") {
      await held.click({ position: { x: 18, y: 30 } });
    }
  }
  await press.click();
}
