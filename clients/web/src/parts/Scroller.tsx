import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A log that keeps its newest line in sight, unless the reader has scrolled back. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  const keptAt = useRef(0);
  function keepUp() {
    if (!isAtEnd.current || !box.current) return;
    box.current.scrollTo(0, box.current.scrollHeight);
    keptAt.current = box.current.scrollTop;
  }
  useLayoutEffect(keepUp);
  // The panels around it grow and shrink.
  useLayoutEffect(() => {
    const resizes = new ResizeObserver(keepUp);
    if (box.current) resizes.observe(box.current);
    return () => resizes.disconnect();
  }, []);
  return (
    <div
      ref={box}
      class="scroller"
      role="log"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        // The event for our own scroll may come after the box has shrunk.
        if (isAtEnd.current && scrollTop >= keptAt.current) return;
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < 60;
      }}
    >
      {children}
    </div>
  );
}
