import { expect, type Page } from "@playwright/test";
import axe from "axe-core";

/** The page fits its screen, and axe finds nothing that would stop a screen reader or a keyboard. */
export async function expectSound(page: Page): Promise<void> {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width).toBeLessThanOrEqual(page.viewportSize()?.width ?? 0);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
  expect(violations.map(({ id, nodes }) => [id, ...nodes.map((node) => node.html)])).toEqual([]);
}

/** The pairs among `parts` that cover each other by more than a pixel. */
export function overlaps(page: Page, parts: string): Promise<string[]> {
  return page.locator(parts).evaluateAll((all) =>
    all.flatMap((one, index) =>
      all.slice(index + 1).flatMap((other) => {
        const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        return across > 1 && down > 1 ? [`${one.className} / ${other.className}`] : [];
      }),
    ),
  );
}
