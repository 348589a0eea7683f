import { writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect } from "@playwright/test";
import { test } from "../fixtures";
import { Browser, type Engine } from "./webdriver";

const TARGET = 3;
/** A chunk that WebKit held would wait 10 s for the table's heartbeat. */
const LONGEST_WAIT_MS = 8000;
/** The guard against unmeant presses stays on, so that each engine is shown to let a person's in. */
const REACTION_MS = 600;

declare global {
  var faults: string[];
}

const browsers: Browser[] = [];
test.afterEach(async () => {
  for (const browser of browsers.splice(0)) await browser.stop();
});

async function visit(engine: Engine, url: string): Promise<Browser> {
  const browser = new Browser();
  browsers.push(browser);
  await browser.start(engine);
  await browser.resize(1440, 1000);
  await browser.open(url);
  await browser.evaluate(() => {
    const preferences = { version: 1, pace: "quick", language: "en" };
    localStorage.setItem("bura.preferences", JSON.stringify(preferences));
  });
  await browser.reload();
  await browser.evaluate(() => {
    const faults: string[] = [];
    window.faults = faults;
    addEventListener("error", ({ message }) => faults.push(message));
    addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
    addEventListener("securitypolicyviolation", ({ blockedURI }) => faults.push(blockedURI));
  });
  return browser;
}

/** Checks that the page fits its window, and leaves a picture of it in `test-results`. */
async function inspect(browser: Browser, name: string): Promise<void> {
  await browser.evaluate(async () => {
    const ending = document
      .getAnimations()
      .filter((each) => each.effect?.getTiming().iterations === 1);
    await Promise.allSettled(ending.map((each) => each.finished));
  });
  writeFileSync(test.info().outputPath(`${name}.png`), await browser.screenshot());
  const overflow = () => document.documentElement.scrollWidth - window.innerWidth;
  expect(await browser.evaluate(overflow)).toBeLessThanOrEqual(0);
}

async function press(browser: Browser, selector: string): Promise<void> {
  // A person reacts to what has been painted, and on a busy machine a frame comes late.
  await browser.evaluate(async () => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  });
  await setTimeout(REACTION_MS);
  await browser.click(selector);
}

function sight() {
  return {
    version: document.querySelector(".felt")?.getAttribute("data-version"),
    isOver: document.querySelector(".plaque.final") !== null,
    isOwnTurn: document.querySelector(".actions button") !== null,
    isAdvised: document.querySelector(".actions .advised") !== null,
  };
}

function logBelowSight(): number {
  const log = document.querySelector(".scroller");
  return (
    (log?.lastElementChild?.getBoundingClientRect().bottom ?? Number.NaN) -
    (log?.getBoundingClientRect().bottom ?? 0)
  );
}

/** Gives how long it took. */
async function until(browser: Browser, isSo: (seen: ReturnType<typeof sight>) => boolean) {
  const began = performance.now();
  await expect
    .poll(async () => isSo(await browser.evaluate(sight)), { intervals: [50] })
    .toBe(true);
  return performance.now() - began;
}

/** Follows the coach. Gives how long each move took to show, and the next turn to come. */
async function playToTheEnd(browser: Browser) {
  const shownMs: number[] = [];
  const turnMs: number[] = [];
  for (;;) {
    turnMs.push(await until(browser, (seen) => seen.isOwnTurn || seen.isOver));
    await until(browser, (seen) => seen.isAdvised || seen.isOver);
    const { version, isOver } = await browser.evaluate(sight);
    if (isOver) return { shownMs, turnMs };
    await press(browser, ".ranked.best");
    if (shownMs.length === 2) await inspect(browser, "table");
    await press(browser, ".actions .advised:enabled");
    shownMs.push(await until(browser, (seen) => seen.version !== version));
  }
}

for (const [engine, transport, variant] of [
  ["Firefox", "the WebSocket", "5 cards"],
  ["WebKit", "the WebSocket", "5 cards"],
  ["WebKit", "Connect", "3 cards"],
] as const) {
  test(`a whole match in ${engine}, on ${transport}`, async ({ reverseProxy: proxy }) => {
    if (transport === "Connect") proxy.sockets = "refused";
    const browser = await visit(engine, proxy.url);
    for (const choice of [variant, TARGET]) await press(browser, `//label[.="${choice}"]`);
    await browser.type('[name="nickname"]', "Nino");
    await inspect(browser, "lobby");
    await press(browser, '//button[.="Play the computer"]');

    const { shownMs, turnMs } = await playToTheEnd(browser);
    const score = (await browser.text(".final-score")).split(" : ").map(Number);
    expect(Math.max(...score)).toBeGreaterThanOrEqual(TARGET);
    await inspect(browser, "result");
    await expect.poll(() => browser.evaluate(logBelowSight)).toBeLessThan(2);
    const [slowestMove, slowestTurn] = [Math.max(...shownMs), Math.max(...turnMs)];
    console.log(
      `${engine} on ${transport}: ${shownMs.length} moves, each shown within ` +
        `${Math.ceil(slowestMove)} ms; each turn came within ${Math.ceil(slowestTurn)} ms`,
    );
    const calls = [proxy.count("WatchTable"), proxy.count("MakeMove")];
    if (transport === "Connect") {
      expect(calls).toEqual([1, shownMs.length]);
      expect(slowestMove).toBeLessThan(LONGEST_WAIT_MS);
      expect(slowestTurn).toBeLessThan(LONGEST_WAIT_MS);
    } else {
      expect([proxy.upgrades, ...calls]).toEqual([1, 0, 0]);
    }

    await press(browser, '.plaque a[href*="review"]');
    await browser.text(".graph");
    await inspect(browser, "review");
    expect(await browser.evaluate(() => window.faults)).toEqual([]);
  });
}
