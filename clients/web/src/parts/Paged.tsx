import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { words } from "../words";
import { useAnswer } from "./hooks";
import { Awaiting } from "./Problem";

interface Props<Page> {
  fetch(pageToken: string, signal: AbortSignal): Promise<Page>;
  children(page: Page): ComponentChildren;
}

/** A list that the server gives a page at a time. Give it a `key` that names the list. */
export function Paged<Page extends { nextPageToken: string }>({ fetch, children }: Props<Page>) {
  const w = words.value;
  const [trail, setTrail] = useState<string[]>([]);
  const token = trail.at(-1) ?? "";
  const { answer: page, error } = useAnswer((signal) => fetch(token, signal), token);
  if (!page) return <Awaiting error={error} />;
  return (
    <>
      {children(page)}
      <div class="row">
        {token && (
          <button type="button" onClick={() => setTrail(trail.slice(0, -1))}>
            {w.previous}
          </button>
        )}
        {page.nextPageToken && (
          <button type="button" onClick={() => setTrail([...trail, page.nextPageToken])}>
            {w.next}
          </button>
        )}
      </div>
    </>
  );
}
