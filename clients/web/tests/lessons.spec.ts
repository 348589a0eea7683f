import { expect, type Page } from "@playwright/test";
import { Verb } from "../src/gen/bura/v1/game_pb";
import { LessonService } from "../src/gen/bura/v1/lesson_pb";
import { type Account, newAccount } from "./account";
import { PHONE, SMALL_PHONE, test } from "./fixtures";
import { button, open, speak, tapMove } from "./playing";
import { expectSound } from "./soundness";

const LESSONS = [
  "first-hand",
  "values",
  "leading-several",
  "beating-and-throwing",
  "counting",
  "bura-and-malyutka",
  "last-round",
  "accept-sum",
  "feeding-a-partner",
];

/** The page draws the suits, so they are not in its text. */
const drawn = (text: string) => text.replace(/[♠♥♦♣]/g, "");

/** Gives a wrong answer to each step, and then the right one. */
async function takeLesson(page: Page, account: Account, lessonId: string, language: string) {
  const lessons = account.api(LessonService);
  const { lesson } = await lessons.getLesson({ lessonId, language });
  expect(lesson?.steps.length).toBeGreaterThan(1);
  for (const [step, { text, choices, view, hidePoints }] of lesson?.steps.entries() ?? []) {
    await expect(page.locator(".task")).toHaveText(drawn(text));
    await expect(page.locator(".board .prompt b")).toHaveCount(hidePoints ? 0 : 1);
    const answers = [
      ...choices.map((_, value) => ({ case: "choice", value }) as const),
      ...(view?.legalMoves ?? []).map((value) => ({ case: "move", value }) as const),
    ];
    const judged = await Promise.all(
      answers.map(async (answer) => ({
        answer,
        ...(await lessons.answerLessonStep({ lessonId, step, language, answer })),
      })),
    );
    for (const isRight of [false, true]) {
      const { answer, text: why } = judged.find(({ correct }) => correct === isRight) ?? {};
      if (!answer || !why) continue;
      if (answer.case === "move") await tapMove(page, answer.value);
      else await page.locator(".actions .answer").nth(answer.value).click();
      await expect(page.locator(isRight ? ".verdict.right" : ".verdict.wrong")).toContainText(
        drawn(why),
      );
    }
    if (step === 0) await expectSound(page);
    await page.locator(".actions button").click();
  }
}

for (const [index, id] of LESSONS.entries()) {
  const [locale, device, done] =
    index % 2 ? ["ka-GE", SMALL_PHONE, "გაკვეთილი გავლილია"] : ["en-GB", PHONE, "Lesson finished"];
  test(`the lesson ${id} says why each answer is wrong or right`, async ({ visit, server }) => {
    const page = await visit({ device, locale, at: `#/lesson/${id}` });
    await takeLesson(page, await newAccount(server.url), id, locale);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(done);
    await page.locator(".sheet .primary").click();
    const next = LESSONS[index + 1];
    await expect(page).toHaveURL(next ? new RegExp(`#/lesson/${next}$`) : /#\/$/);
    await open(page, "learn");
    await expect(page.locator(".lessons a:has(.done)")).toHaveAttribute("href", `#/lesson/${id}`);
  });
}

test("a newcomer is led to the lessons, which are no part of the first load", async ({ visit }) => {
  const page = await visit({ device: PHONE });
  const files = () =>
    page.evaluate(() =>
      performance
        .getEntries()
        .filter((entry) => "encodedBodySize" in entry && !entry.name.includes("/api/"))
        .map((entry) => ({
          name: entry.name,
          size: (entry as PerformanceResourceTiming).encodedBodySize,
        })),
    );
  const code = async () => (await files()).filter(({ name }) => /\.(js|css)$/.test(name));
  const invitation = page.getByRole("link", { name: "New to Bura?" });
  await invitation.waitFor();
  expect(await code()).toHaveLength(2);
  expect((await files()).reduce((sum, { size }) => sum + size, 0)).toBeLessThan(200_000);

  await invitation.tap();
  await expect(page.locator(".lessons a")).toHaveCount(LESSONS.length);
  expect(await code()).toHaveLength(4);
  await expect(page.locator(".lessons .next a")).toHaveAttribute("href", "#/lesson/first-hand");
  await expectSound(page);
  await open(page, "lesson/no-such");
  await expect(page.getByRole("alert")).toContainText("The lessons are");
});

test("a learner may try what the rules forbid, and is told why in either language", async ({
  visit,
  server,
}) => {
  const lessonId = "leading-several";
  const lessons = (await newAccount(server.url)).api(LessonService);
  const cards = (await lessons.getLesson({ lessonId })).lesson?.steps[0]?.view?.cards ?? [];
  const move = { verb: Verb.LEAD, cards };
  const said = (language: string) =>
    lessons.answerLessonStep({ lessonId, language, answer: { case: "move", value: move } });
  expect((await said("en")).brokenRule).toBe("MIXED_SUITS");

  const page = await visit({ at: `#/lesson/${lessonId}` });
  await tapMove(page, move);
  await expect(page.getByRole("alert")).toContainText(drawn((await said("en")).text));
  await speak(page, "ka");
  await expect(page.getByRole("alert")).toContainText(drawn((await said("ka")).text));
});

test("a trainer that cannot be fetched says so, and a reload brings it", async ({ visit }) => {
  const page = await visit();
  await page.route("**/assets/*.js", (route) => route.abort());
  await page.getByRole("link", { name: "Learn", exact: true }).click();
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await page.unrouteAll();
  await button(page, "Reload").click();
  await expect(page.locator(".lessons a")).toHaveCount(LESSONS.length);
});
