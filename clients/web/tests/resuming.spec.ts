import { expect, type Page } from "@playwright/test";
import { test } from "./fixtures";
import {
  button,
  cardsIn,
  inMidHand,
  making,
  ownTurn,
  playCarelessly,
  start,
  version,
} from "./playing";

const sight = async (page: Page) => [await version(page), await cardsIn(page, ".felt")];

test("a reload, or the lobby, returns to the same seat", async ({ visit }) => {
  const page = await inMidHand(await visit());
  const before = await sight(page);
  await page.reload();
  await ownTurn(page);
  expect(await sight(page)).toEqual(before);
  await expect(page.locator(".line-taken").first()).toBeAttached();

  await page.getByRole("link", { name: "Play", exact: true }).click();
  await page.getByRole("link", { name: "Return to your match" }).click();
  await ownTurn(page);
  expect(await sight(page)).toEqual(before);
  await making(page, () => playCarelessly(page));
});

test("leaving the queue for the computer, whose coach comes back within a turn", async ({
  visit,
  reverseProxy: proxy,
}) => {
  proxy.sockets = "refused";
  const page = await visit({ at: proxy.url });
  await page.route(/Advise/, (route) => route.abort());
  await start(page, "Nino", "Find a match");
  await button(page, "Play the computer instead").click();
  await ownTurn(page);
  await expect(page.getByText("The coach cannot advise just now")).toBeVisible();
  await page.unrouteAll();
  await expect(page.locator(".ranked.best")).toBeVisible();
  await expect(page.locator(".actions .advised")).toHaveCount(1);
  await expect(page.getByText("The coach cannot advise just now")).toBeHidden();
});

for (const transport of ["WebSocket", "Connect"]) {
  for (const outage of ["SIGTERM", "SIGKILL", "no network"] as const) {
    test(`a move made during an outage lands afterwards: ${outage}, ${transport}`, async ({
      visit,
      server,
      reverseProxy: proxy,
    }) => {
      proxy.sockets = "refused";
      const page = await inMidHand(await visit({ at: transport === "Connect" ? proxy.url : "" }));
      const ownMoves = page.locator(".line-move", { hasText: "Nino" });
      const made = await ownMoves.count();
      const isNetwork = outage === "no network";
      await (isNetwork ? page.context().setOffline(true) : server.stop(outage));
      await playCarelessly(page);
      await expect(page.getByText("Reconnecting")).toBeVisible();
      await (isNetwork ? page.context().setOffline(false) : server.start());
      await expect(page.getByText("Reconnecting")).toBeHidden();
      await expect(ownMoves).toHaveCount(made + 1);
      await ownTurn(page);
      await expect(page.locator(".problem, .trouble")).toHaveCount(0);
      await expect(ownMoves).toHaveCount(made + 1);
    });
  }
}
