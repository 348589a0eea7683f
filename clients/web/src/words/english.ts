/** English is the pattern: its ids are those that code may use, and it fills any gap. */

import account from "../../../../libs/words/bura_words/en/account.json" with { type: "json" };
import advice from "../../../../libs/words/bura_words/en/advice.json" with { type: "json" };
import endings from "../../../../libs/words/bura_words/en/endings.json" with { type: "json" };
import game from "../../../../libs/words/bura_words/en/game.json" with { type: "json" };
import house from "../../../../libs/words/bura_words/en/house.json" with { type: "json" };
import how from "../../../../libs/words/bura_words/en/how.json" with { type: "json" };
import pages from "../../../../libs/words/bura_words/en/pages.json" with { type: "json" };
import reasons from "../../../../libs/words/bura_words/en/reasons.json" with { type: "json" };
import refusals from "../../../../libs/words/bura_words/en/refusals.json" with { type: "json" };
import site from "../../../../libs/words/bura_words/en/site.json" with { type: "json" };
import social from "../../../../libs/words/bura_words/en/social.json" with { type: "json" };
import table from "../../../../libs/words/bura_words/en/table.json" with { type: "json" };
import tournaments from "../../../../libs/words/bura_words/en/tournaments.json" with {
  type: "json",
};
import type trainer from "../../../../libs/words/bura_words/en/trainer.json";

export const ENGLISH = "en";

/** By area. The trainer's texts come with its code. */
export const englishTexts = {
  account,
  advice,
  endings,
  game,
  house,
  how,
  pages,
  reasons,
  refusals,
  site,
  social,
  table,
  tournaments,
};

type Texts = typeof englishTexts & { trainer: typeof trainer };

type LeafPaths<Tree> = {
  [Key in keyof Tree & string]: Tree[Key] extends string ? Key : `${Key}.${LeafPaths<Tree[Key]>}`;
}[keyof Tree & string];

/** As "table.yourTurn": the file, then the keys within it. */
export type TextId = LeafPaths<Texts>;
