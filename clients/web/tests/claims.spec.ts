/** A player who is there but does not move, and one who is blocked after the match. */

import { expect, type Page } from "@playwright/test";
import { friends, said } from "./company";
import { DESKTOP, PHONE, test } from "./fixtures";
import { button, choose, invitationLink, resign, say, toAct } from "./playing";
import { expectSound } from "./soundness";

test.use({ serverFlags: "--warn-after 2 --claim-after 5" });

const warning = (page: Page) => page.locator(".absence");
const chat = (page: Page) => page.getByRole("log", { name: "Chat" });

test("a silent player and their partner are warned, and told why they lost", async ({
  visit,
  server,
}) => {
  const names = ["Nino", "Levan", "Tamar", "Gio"];
  const host = await visit({ device: PHONE });
  await choose(host, "2 vs 2");
  const at = await invitationLink(host, "Nino");
  const pages = [host];
  for (const name of names.slice(1)) {
    const page = await visit({ at, device: pages.length < 2 ? PHONE : DESKTOP });
    await page.getByLabel("Your name").fill(name);
    await button(page, "Sit here").first().click();
    await expect(host.locator("main")).toContainText(name);
    pages.push(page);
  }
  await button(host, /^Start/).click();
  const silent = await toAct(pages);
  const seat = pages.indexOf(silent);
  const [rival, partner] = [pages[(seat + 1) % 4], pages[(seat + 2) % 4]] as [Page, Page];

  await expect(warning(silent)).toContainText(
    /waiting for your move.*can claim the match (in 0:\d\d|now)/,
  );
  for (const page of [rival, partner]) {
    await expect(warning(page)).toContainText(
      said(`${names[seat]} has not moved for a long time.`),
    );
  }
  await expect(warning(partner)).toContainText("The other side can claim the match now.");
  await expect(button(partner, "Claim the match")).toHaveCount(0);
  await expectSound(silent);

  await partner.goto("about:blank");
  await button(rival, "Claim the match").click();
  await expect(silent.locator(".plaque.final")).toContainText(
    said(`${names[seat]}: made no move after a warning, so the other side claimed the match`),
  );
  await partner.goto(server.url);
  const news = partner.getByText("You lost a match while you were away.");
  await expect(news).toBeVisible();
  await news.getByRole("button").click();
  await expect(news).toHaveCount(0);
});

test("a block after the match stops the chat, until it is lifted", async ({ visit }) => {
  const [nino, levan] = await friends(visit);
  await resign(levan);
  await nino.getByText("Follow, mute or report").click();
  await button(nino, "Block").click();
  await expect(button(nino, "Unblock")).toBeVisible();
  await expect(button(nino, /^(Unmute|Mute)$/)).toHaveCount(0);
  await say(levan, "unheard");
  await expect(chat(levan)).toContainText("unheard");

  await button(nino, "Unblock").click();
  await expect(button(nino, "Mute")).toBeVisible();
  await say(levan, "sorry");
  await expect(chat(nino)).toContainText("sorry");
  await expect(nino.getByText("unheard")).toHaveCount(0);
});
