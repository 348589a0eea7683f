/** The catalogues against the code that says them. `tsc` has checked that each id exists. */

import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";
import { type ESTree, parseSync, Visitor } from "vite";
import { say, type TextId } from "../src/words";
import { englishTexts } from "../src/words/english";
import { dayText, numberText } from "../src/words/formats";
import { addTexts, flattened, language, messageOf } from "../src/words/texts";

const CATALOGUES = fileURLToPath(new URL("../../../libs/words/bura_words/", import.meta.url));
const SOURCE = fileURLToPath(new URL("../src/", import.meta.url));
const AREAS = [...Object.keys(englishTexts), "trainer"];

function catalogue(code: string) {
  const read = (area: string) =>
    JSON.parse(readFileSync(`${CATALOGUES}${code}/${area}.json`, "utf8"));
  return Object.fromEntries(AREAS.map((area) => [area, read(area)]));
}

const IDS = flattened(catalogue("en")).map(([id]) => id);

/** Those of the nested plurals and selects too. */
function argumentsOf(id: string, parts = messageOf(id, "en")?.getAst() ?? []): string[] {
  const LITERAL = 0;
  return parts.flatMap((part) => {
    if (part.type === LITERAL || !("value" in part)) return [];
    const branches = "options" in part ? Object.values(part.options) : [];
    return [part.value, ...branches.flatMap(({ value }) => argumentsOf(id, value))];
  });
}

/** The ids that an expression can come to, as patterns. */
function patternsOf(node: ESTree.Argument | undefined): string[] {
  if (node?.type === "Literal") return [String(node.value)];
  if (node?.type === "TemplateLiteral")
    return [node.quasis.map(({ value }) => value.raw).join("[^.]+")];
  return node?.type === "ConditionalExpression"
    ? [node.consequent, node.alternate].flatMap(patternsOf)
    : [];
}

/** Every call in the source that says a text, with the ids that it can say and the names it passes. */
function callsInSource() {
  const calls: { file: string; place: string; ids: string[]; passed: string[] }[] = [];
  for (const file of readdirSync(SOURCE, { recursive: true, encoding: "utf8" })) {
    if (!/\.tsx?$/.test(file) || file.startsWith("gen/")) continue;
    const source = readFileSync(SOURCE + file, "utf8");
    new Visitor({
      CallExpression({ callee, arguments: given, start, end }) {
        if (callee.type !== "Identifier" || !/^(say|messageOf$)/.test(callee.name)) return;
        const suffix = callee.name.startsWith("sayEnum") ? "\\.[A-Z_0-9]+" : "";
        const patterns = patternsOf(given[0]).map((each) => new RegExp(`^${each}${suffix}$`));
        // These functions call each other, with ids that are their callers'.
        if (file === "words/index.ts" && given[0]?.type !== "Literal") return;
        const values = given.find((each) => each.type === "ObjectExpression")?.properties ?? [];
        calls.push({
          file,
          place: `${file}: ${source.slice(start, end)}`,
          ids: IDS.filter((id) => patterns.some((pattern) => pattern.test(id))),
          passed: values.map((each) =>
            each.type === "Property" && each.key.type === "Identifier" ? each.key.name : "",
          ),
        });
      },
    }).visit(parseSync(file, source).program);
  }
  return calls;
}

test.beforeEach(() => {
  for (const code of ["en", "ka", "ru"]) addTexts(code, catalogue(code));
});

test.afterEach(() => {
  language.value = "en";
});

test("code passes each text the arguments that it takes, and no others", () => {
  for (const { place, ids, passed } of callsInSource()) {
    expect(ids, place).not.toEqual([]);
    expect(new Set(passed), place).toEqual(new Set(ids.flatMap((id) => argumentsOf(id))));
  }
});

test("every text is used", () => {
  const used = new Set(callsInSource().flatMap(({ ids }) => ids));
  // The gateway says these, for the list of languages and the site's name.
  used.add("pages.languageName").add("game.bura");
  expect(IDS.filter((id) => !used.has(id))).toEqual([]);
});

test("only the trainer says the texts that load with it", () => {
  const outside = callsInSource().filter(({ file }) => !file.startsWith("trainer/"));
  expect(outside.flatMap(({ ids }) => ids).filter((id) => id.startsWith("trainer."))).toEqual([]);
});

test("the page's formatter can say every text in Georgian and Russian", () => {
  for (const code of ["ka", "ru"]) {
    language.value = code;
    for (const id of IDS) {
      const values = Object.fromEntries(argumentsOf(id).map((name) => [name, 2]));
      expect(say(id as TextId, values), id).toMatch(/^[^{}]+$/);
    }
  }
});

test("one of a thing is not named in the plural", () => {
  const counted = [
    ...(["inaccuracies", "mistakes", "blunders"] as const).map(
      (name) => (count: number) => `${count} ${say(`advice.tallies.${name}`, { count })}`,
    ),
    (count: number) => say("table.timeLeft", { turn: count, reserve: 0 }),
    (count: number) => say("trainer.progress.basis", { decisions: count, matches: count }),
    ...(
      [
        "game.cardCount",
        "table.beatOrThrow",
        "table.pickMore",
        "table.putBack",
        "trainer.progress.decisions",
        "trainer.realCards.tapHand",
        "trainer.realCards.tapDrawn",
      ] as const
    ).map((id) => (count: number) => say(id, { count })),
  ];
  for (const text of counted) {
    expect(text(1)).not.toMatch(/\b1 (more )?\w+s\b/);
    expect(text(2)).toMatch(/\b2 (more )?\w+s\b/);
  }
});

test("the rules say that aces and tens hold 84 of the 120 points", () => {
  const id = "how.cards.paragraphs.points.text";
  expect(say(id)).toContain("120 points, 84 of them in the aces and tens");
  language.value = "ka";
  expect(say(id)).toContain("120 ქულაა და მათგან 84 ტუზებსა და ათიანებზე");
});

test("dates and large numbers are written in the language's way", () => {
  const written = () => [dayText(new Date(2026, 11, 3)), numberText(999), numberText(1_234_567)];
  expect(written()).toEqual(["3 Dec 2026", "999", "1,234,567"]);
  language.value = "ka";
  expect(written()).toEqual(["3 დეკ. 2026", "999", "1\u00a0234\u00a0567"]);
});

test("a language added while the page runs has its own plurals, and English in its gaps", () => {
  const cardCount = "{count, plural, one {# карта} few {# карты} many {# карт} other {# карты}}";
  addTexts("ru-KZ", { game: { cardCount } });
  language.value = "ru-KZ";
  const said = [21, 3, 5].map((count) => say("game.cardCount", { count }));
  expect(said).toEqual(["21 карта", "3 карты", "5 карт"]);
  expect(say("table.putBack", { count: 21 })).toBe("Put 21 cards back");

  addTexts("ru-KZ", { game: { cardCount: "карт: {count}" } });
  expect(say("game.cardCount", { count: 5 })).toBe("карт: 5");
});
