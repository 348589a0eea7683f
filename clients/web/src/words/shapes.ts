/** Texts by the number of an enum's value, or by a stake. */
export type ByNumber = Record<number, string | undefined>;

export const byNumber = (texts: ByNumber): ByNumber => texts;

export interface ReasonFigures {
  chance: string;
  threshold: string;
  points: number;
  trumps: number;
}

export type Reasons = Record<number, ((figures: ReasonFigures) => string) | undefined>;

/** By a choice, as a flag writes it: "deck=36". */
export type HouseRuleWords = Record<string, { title: string; sentence: string } | undefined>;

/** By `BuraKind`. `tag` follows a name, `held` prompts its holder, and `wins` is the coach's. */
export type BuraWords = Record<
  number,
  Record<"name" | "tag" | "held" | "wins", string> | undefined
>;
