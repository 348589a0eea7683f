import { expect, type Page } from "@playwright/test";
import axe from "axe-core";

declare global {
  interface Window {
    axe: typeof axe;
  }
}

/** The page fits its screen, and axe finds nothing that would stop a screen reader or a keyboard. */
export async function expectSound(page: Page): Promise<void> {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width).toBeLessThanOrEqual(page.viewportSize()?.width ?? 0);
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(axe.source);
  // Every rule runs. Describing all that passes, and sending it here, would take longer than that.
  const violations = await page.evaluate(async () => {
    const results = await window.axe.run({
      preload: false,
      resultTypes: ["violations"],
      selectors: false,
    });
    return results.violations.map(({ id, nodes }) => [id, ...nodes.map((node) => node.html)]);
  });
  expect(violations).toEqual([]);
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

/** Text that its box cuts off, and words that are broken across lines. */
export function damagedText(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const found: string[] = [];
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      const parent = node.parentElement;
      if (!parent?.checkVisibility() || parent.closest(".unseen, svg, option, .card")) continue;
      for (const { 0: word, index } of node.textContent?.matchAll(/[\p{L}\d]+/gu) ?? []) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        const [box, ...more] = [...range.getClientRects()].filter(({ width }) => width > 0);
        if (!box) continue;
        if (more.some(({ top }) => top > box.top + 2)) found.push(`broken: ${word}`);
        for (let around: Element | null = parent; around; around = around.parentElement) {
          const { overflowX, overflowY, display } = getComputedStyle(around);
          if (overflowY === "auto" || overflowX === "auto") break;
          const isBox = overflowX !== "visible" || around.matches("button, .button, body");
          if (!isBox || display === "inline") continue;
          const { left, right } = around.getBoundingClientRect();
          if (box.left < left - 1 || box.right > right + 1)
            found.push(`cut: ${word} in ${around.className || around.parentElement?.className}`);
        }
      }
    }
    return [...new Set(found)];
  });
}

/** Text that is too small to read, a value that its list cuts off, and what is too low to tap. */
export function crampedParts(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const found: string[] = [];
    const shown = (parts: string) =>
      [...document.querySelectorAll<HTMLElement>(parts)].filter(
        (each) => each.checkVisibility() && !each.closest(".unseen, svg, .card, .celebration"),
      );
    for (const each of shown("body *")) {
      const hasText = [...each.childNodes].some((node) => node instanceof Text && node.data.trim());
      const size = Number.parseFloat(getComputedStyle(each).fontSize);
      if (hasText && size > 0 && size < 11.9) found.push(`small: ${each.textContent}`);
    }
    const ruler = document.createElement("canvas").getContext("2d");
    for (const list of shown(".field select") as HTMLSelectElement[]) {
      if (ruler) ruler.font = getComputedStyle(list).font;
      const room = list.clientWidth - 32;
      const cut = [...list.options].filter(
        ({ text }) => (ruler?.measureText(text).width ?? 0) > room,
      );
      found.push(...cut.map(({ text }) => `cut option: ${text}`));
    }
    for (const each of shown(
      "button:not(.link), .button, summary, select, .choice input, .switch, nav a",
    )) {
      const { height } = each.getBoundingClientRect();
      if (height < 43.5 && getComputedStyle(each).pointerEvents !== "none")
        found.push(`low: ${each.className} ${each.textContent?.slice(0, 20)} ${height}`);
    }
    return [...new Set(found)];
  });
}
