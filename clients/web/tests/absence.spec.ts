/** Invitations, matches and rematches, with a player who leaves at each step. */

import { expect } from "@playwright/test";
import { InvitationService } from "../src/gen/bura/v1/invitation_pb";
import { MatchmakerService } from "../src/gen/bura/v1/matchmaker_pb";
import { newAccount } from "./account";
import { friends, idOf, notice, QUICK_ABSENCE, said, setHidden } from "./company";
import { PHONE, test } from "./fixtures";
import {
  button,
  choose,
  invitationLink,
  making,
  open,
  playCarelessly,
  resign,
  speak,
  start,
  toAct,
} from "./playing";
import { expectSound } from "./soundness";

test.use({ serverFlags: QUICK_ABSENCE });

test("a table waits for a host who has left the page to send the link", async ({ visit }) => {
  const host = await visit({ device: PHONE });
  const at = await invitationLink(host, "Nino");
  await setHidden(host, true);
  const friend = await visit({ at, device: PHONE });
  await expect(friend.locator(".places .absent")).toContainText(/Nino.*not here/);
  await start(friend, "Levan", "Sit here");
  await expect(friend.locator("main")).toContainText("The match starts when everyone is here.");
  await expectSound(friend);
  await expect(host).toHaveTitle(said("● At your table: Levan"));

  await setHidden(host, false);
  await toAct([host, friend]);
});

test("the host frees the seat of a friend who has gone", async ({ visit }) => {
  const host = await visit();
  await choose(host, "2 vs 2");
  const at = await invitationLink(host, "Nino");
  const friend = await visit({ at });
  await friend.getByLabel("Your name").fill("Levan");
  await button(friend, "Sit here").first().click();
  await expect(host.locator(".places")).toContainText(/Levan guest\s*here/);
  await setHidden(friend, true);
  await expect(host.locator(".places .absent")).toContainText("Levan");
  await button(host, /^Start/).click();
  await expect(host.getByRole("alert")).toHaveText("Levan is not here.");
  await button(host, "Free the seat").click();
  await expect(host.locator(".places")).not.toContainText("Levan");
  await setHidden(friend, false);
  await expect(friend.getByText("You no longer have a seat here.")).toBeVisible();

  await button(host, "Call it off").click();
  await expect(friend.locator("main")).toContainText(said("Nino withdrew."));
});

test("an abort names who did not come", async ({ visit, server }) => {
  const host = await newAccount(server.url, "Tamar");
  const options = { rules: { variant: 1 }, startWhenFull: true, needsPresence: false };
  const { invitation } = await host.api(InvitationService).createInvitation({ options });
  const [friend, late] = [await visit({ at: `#/join/${invitation?.code}` }), await visit()];
  await host.open(late, "how");
  await setHidden(late, true);
  await start(friend, "Levan", "Sit here");
  await expect(notice(late)).toContainText("Your table has opened");
  await expect(friend.locator(".plaque.final")).toContainText(
    said("Tamar did not come. It counts for nothing."),
  );
  await expect(notice(late)).toHaveCount(0);
});

test("a player elsewhere is told of their turn, and claimed against if gone", async ({ visit }) => {
  const pages = await friends(visit, PHONE);
  const first = await toAct(pages);
  const gone = pages[0] === first ? pages[1] : pages[0];
  await open(gone, "leaders");
  await making(first, () => playCarelessly(first));
  await expect(notice(gone)).toContainText("Your turn");
  await expect(first.locator(".absence")).toContainText(/You can claim the match in 0:0\d/);
  await gone.getByRole("link", { name: "Go to the table" }).click();
  await expect(button(gone, "Resign")).toBeVisible();
  await expect(first.locator(".absence")).toHaveCount(0);
  await expect(notice(gone)).toHaveCount(0);

  await gone.close();
  await expect(button(first, "Claim the match")).toBeVisible();
  await expectSound(first);
  await button(first, "Claim the match").click();
  await expect(first.locator(".plaque.final")).toContainText(/You win the match!.*left the table/);
});

test("misses are shown, with a warning before the last", async ({ visit, server }) => {
  const [page, account] = [await visit({ device: PHONE }), await newAccount(server.url)];
  const terms = { rules: { variant: 2 }, clock: { turnMs: 2500 }, computerPaceMs: 0 };
  const { seating } = await account.api(MatchmakerService).playComputer(terms);
  await account.open(page, `table/${seating?.tableId}`);
  await expect(page.locator(".seat.near")).toContainText("missed 1");
  await expect(page.locator(".absence")).toHaveText(
    "Run out of time once more, and you lose the match.",
  );
  await expect(page.locator(".plaque.final")).toContainText("ran out of time");
});

test("a rematch is declined, withdrawn, kept through the review, and lapses", async ({ visit }) => {
  const [nino, levan] = await friends(visit);
  await nino.getByText("Follow, mute or report").click();
  await button(nino, "Mute").click();
  await resign(levan);
  const offered = levan.getByText("You are offered a rematch.");
  const address = nino.url();

  await button(nino, "Rematch").click();
  await expect(nino.locator(".plaque.final")).toContainText(said("Waiting for Levan to accept."));
  await button(levan, "Decline").click();
  await expect(nino.locator(".plaque.final")).toContainText(said("Levan declined."));
  await button(nino, "Rematch").click();
  await button(nino, "Withdraw the offer").click();
  await expect(levan.locator(".plaque.final")).toContainText(said("Nino withdrew."));

  for (const leave of [() => open(nino, "how"), () => nino.goto("about:blank")]) {
    await button(nino, "Rematch").click();
    await expect(offered).toBeVisible();
    await expect(button(nino, "Withdraw the offer")).toBeVisible();
    await leave();
    await expect(offered).toHaveCount(0);
    await nino.goto(address);
  }
  await expect(levan.locator(".plaque.final")).toContainText(said("Nino has left."));

  await levan.goto("about:blank");
  await button(nino, "Rematch").click();
  await expect(nino.locator(".plaque.final")).toContainText(said("Not here just now: Levan."));
  await nino.getByRole("link", { name: "Review" }).click();
  await expect(notice(nino)).toContainText(said("Waiting for Levan"));
  await levan.goto(address.replace(/#.*/, ""));
  await expect(notice(levan)).toContainText(said("A rematch is offered by Nino"));
  await button(levan, "Accept").click();
  await toAct([nino, levan]);
  await nino.getByText("Follow, mute or report").click();
  await expect(button(nino, "Unmute")).toBeVisible();
});

test("a ban, a deletion and an operator each end a match, and say so", async ({
  visit,
  server,
}) => {
  const [banned, rival] = await friends(visit);
  await speak(banned, "ka");
  await server.admin("ban", await idOf(banned), "--reason", "Two accounts");
  await expect(rival.locator(".plaque.final")).toContainText(said("Nino: banned by an operator"));
  await expect(banned.getByRole("alert")).toHaveText(
    "ეს პროფილი დაბლოკილია. მიზეზი: \u2068Two accounts\u2069",
  );

  const [stays, leaves] = await friends(visit);
  await open(leaves, "account");
  leaves.on("dialog", (dialog) => dialog.accept());
  await button(leaves, "Delete account").click();
  await expect(stays.locator(".plaque.final")).toContainText("the account was deleted");

  const [host] = await friends(visit);
  await server.admin("end-table", host.url().split("/").at(-1) ?? "");
  await expect(host.locator(".plaque.final")).toContainText("An operator ended the match.");
});

test("many tabs of one player leave room for calls", async ({ visit, server }) => {
  const [first, account] = [await visit(), await newAccount(server.url)];
  await account.open(first, "");
  let last = first;
  for (let count = 0; count < 7; count++) {
    await setHidden(last, true);
    last = await first.context().newPage();
    await last.goto(server.url);
    await expect(
      last.getByText("Nobody is waiting.").or(button(last, "Sit down").first()),
    ).toBeVisible();
  }
  await button(last, "Play the computer").click();
  await expect(last.locator(".hand button")).toHaveCount(3);
});
