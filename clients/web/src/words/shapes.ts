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
