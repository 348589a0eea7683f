import { createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { expect, type Frame, type Page } from "@playwright/test";
import { AccountService } from "../src/gen/bura/v1/account_pb";
import { test as base } from "./fixtures";
import { freePort } from "./free-port";
import { HostSite } from "./host-site";
import { button, playCarelessly, playToTheEnd, resign, start } from "./playing";

const test = base.extend<object, { host: HostSite; hostPort: number }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from the pattern
  hostPort: [async ({}, use) => use(await freePort()), { scope: "worker" }],
  serverFlags: [
    ({ hostPort }, use) => use(`--frame-ancestors http://localhost:${hostPort}`),
    { scope: "worker" },
  ],
  host: [
    async ({ server, hostPort }, use) => {
      const host = new HostSite(hostPort);
      await host.start(server);
      await use(host);
      await host.stop();
    },
    { scope: "worker" },
  ],
});

// One worker, so that the tests share a server.
test.describe.configure({ mode: "default" });

async function linkFor(site: string, { token }: HostSite, name: string, page = "") {
  const baseUrl = new URL("/api", site).href;
  const { fragment } = await createClient(
    AccountService,
    createConnectTransport({ baseUrl }),
  ).createSignInLink(
    { userId: name, name, page },
    { headers: { authorization: `Bearer ${token}` } },
  );
  return new URL(fragment, site).href;
}

/** Gives what the page has been sent so far. */
async function listen(page: Page) {
  const heard = await page.evaluateHandle(() => {
    const messages: { type: string }[] = [];
    addEventListener("message", ({ data }) => messages.push(data));
    return messages;
  });
  return () => heard.jsonValue();
}

const frameOf = (page: Page) => page.frames()[1] as Frame;
const signedInAs = (page: Page | Frame) => page.locator('header a[href="#/account"]');

test("a match is played in the host's frame, which hears of its start and its end", async ({
  visit,
  host,
}) => {
  const page = await visit({ at: `${host.url}/nothing` });
  await page.addInitScript(() => {
    const preferences = { version: 1, pace: "quick", guardsPresses: false, target: 1 };
    localStorage.setItem("bura.preferences", JSON.stringify(preferences));
  });
  await page.goto(host.url);
  const [table, heard] = [frameOf(page), await listen(page)];
  await expect(signedInAs(table)).toContainText("Member");
  const name = await signedInAs(table).innerText();
  await table.getByRole("button", { name: "Play the computer" }).click();
  const inFrame = { locator: table.locator.bind(table), keyboard: page.keyboard } as Page;
  await playToTheEnd(inFrame, () => playCarelessly(inFrame));
  const own = Number(await table.locator(".scoreboard .own > b").innerText());
  const other = Number(await table.locator(".scoreboard p:not(.own) > b").innerText());
  const result = own > other ? "won" : "lost";
  await expect(page.getByRole("status")).toHaveText(`You ${result}, ${own} to ${other}.`);

  const facts = {
    tableId: table.url().split("/").at(-1),
    accountId: await table.evaluate(() => JSON.parse(localStorage["bura.sign-in"]).id),
    rated: false,
    practice: false,
  };
  expect(await heard()).toEqual([
    { type: "bura:match-started", ...facts },
    { type: "bura:match-ended", ...facts, result, score: [own, other] },
  ]);
  expect((await page.context().cookies()).map((each) => each.name)).toEqual(["user"]);

  await page.reload();
  await expect(frameOf(page).getByRole("button", { name: "Play the computer" })).toBeVisible();
  await expect(signedInAs(frameOf(page))).toHaveText(name);
});

test("with storage blocked, the frame plays, and asks for a new link after a reload", async ({
  visit,
  host,
}) => {
  const page = await visit({ at: `${host.url}/nothing` });
  await page.addInitScript(() => {
    function get() {
      throw new DOMException("Access is denied for this document.", "SecurityError");
    }
    for (const name of ["localStorage", "sessionStorage", "BroadcastChannel"]) {
      Object.defineProperty(window, name, { get });
    }
  });
  await page.goto(host.url);
  const [table, heard] = [frameOf(page), await listen(page)];
  // With no stored preference the press guard is on, and a script's click is no press.
  await table.getByRole("button", { name: "Play the computer" }).dispatchEvent("click");
  await expect(table.locator(".hand button")).toHaveCount(3);
  const name = await signedInAs(table).innerText();

  await table.evaluate(() => location.reload());
  await expect.poll(heard).toContainEqual({ type: "bura:signed-out" });
  await expect(signedInAs(table)).toHaveText(name);
  await expect(table.getByRole("button", { name: "Play the computer" })).toBeVisible();
});

test("a link opens its page once, and replaces an account only if the player says so", async ({
  visit,
  server,
  host,
}) => {
  const used = await linkFor(server.url, host, "Tamar", "tournaments");
  const first = await visit({ at: used });
  await expect(first).toHaveURL(/\/#\/tournaments$/);
  await expect(signedInAs(first)).toHaveText("Tamar");

  const page = await visit({ at: used });
  await expect(page.getByRole("alert")).toContainText("That link has been used");
  await expect(signedInAs(page)).not.toContainText("Tamar");
  await page.locator("main").getByRole("link").click();
  await start(page, "Nino", "Play the computer");
  await expect(page.locator(".hand button")).toHaveCount(3);
  const seat = page.url();

  await page.goto(await linkFor(server.url, host, "Tamar", seat.split("#/")[1]));
  await expect(page.locator("main")).toContainText("left behind for good");
  await button(page, /Go on as .Tamar/).click();
  await expect(page.getByRole("alert")).toContainText("would lose your seat");
  await button(page, /Stay as .Nino/).click();
  await resign(page);

  await page.goto(await linkFor(server.url, host, "Tamar", "how"));
  await button(page, /Go on as .Tamar/).click();
  await expect(page).toHaveURL(/\/#\/how$/);
  await expect(signedInAs(page)).toHaveText("Tamar");

  await page.goto(await linkFor(server.url, host, "Levan"));
  await expect(page.locator("main")).toContainText("it is signed out of that account");
  await expect(signedInAs(page)).toHaveText("Tamar");
});

test("a used link in the frame is reported, and a stranger's frame is refused", async ({
  browser,
  server,
  host,
}) => {
  const page = await browser.newPage();
  const sent = page.waitForResponse(`${host.url}/table`);
  await page.goto(host.url);
  const [used, heard] = [await (await sent).headerValue("location"), await listen(page)];
  await expect(signedInAs(frameOf(page))).toContainText("Member");
  await page.locator("iframe").evaluate((frame, src) => frame.setAttribute("src", src), `${used}`);
  await expect.poll(heard).toEqual([{ type: "bura:link-refused" }]);
  await expect(frameOf(page).getByRole("button", { name: "Play the computer" })).toBeVisible();

  const refusal = page.waitForEvent("console", (each) => each.text().includes("frame-ancestors"));
  await page.goto(`http://127.0.0.1:${host.port}`);
  expect((await refusal).text()).toContain(server.url);
  await expect(frameOf(page).locator("#app")).toHaveCount(0);
  await page.close();
});
