import type { ComponentChildren } from "preact";

/**
 * A log that keeps its newest line in sight, unless the reader has scrolled back. The styles make it
 * scroll from its end, since a script cannot tell a reader's scrolling from a change of layout.
 */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <div class="scroller" role="log" aria-label={label} tabIndex={0}>
      <div>{children}</div>
    </div>
  );
}
