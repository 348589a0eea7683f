/** The chance that a decision lost, on average. It is small, so it keeps a decimal. */
export function givenAwayText(chance: number): string {
  return `${(100 * chance).toFixed(1)}%`;
}
