import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { pause } from "../api/retrying";
import { say } from "../words";
import { useRemembered, useWork } from "./hooks";
import { Awaiting, Problem } from "./Problem";
import { isVisible } from "./tabs";

interface Props<Page> {
  /** Which list it is. Under this name its page is kept for Back and a reload. */
  name: string;
  fetch(pageToken: string, signal: AbortSignal): Promise<Page>;
  /** If given, the page is fetched again this often, while it can be seen. */
  refreshMs?: number;
  children(page: Page): ComponentChildren;
}

/** A list that the server gives a page at a time. */
export function Paged<Page extends { nextPageToken: string }>(props: Props<Page>) {
  const { name, fetch, refreshMs, children } = props;
  const [trail, setTrail] = useRemembered<string[]>(`trail of ${name}`, []);
  const [got, setGot] = useState<{ place: string; page: Page }>();
  const [tries, setTries] = useState(0);
  const token = trail.at(-1) ?? "";
  const place = `${name} ${token}`;
  const isRefreshing = Boolean(refreshMs) && isVisible.value;
  const error = useWork(async (signal, outwait) => {
    do {
      const page = await outwait(() => fetch(token, signal));
      if (!signal.aborted) setGot({ place, page });
      if (isRefreshing) await pause(refreshMs ?? 0, signal);
    } while (isRefreshing && !signal.aborted);
  }, `${place} ${tries} ${isRefreshing}`);
  const page = got?.place === place ? got.page : undefined;
  return (
    <>
      {page ? children(page) : !error && <Awaiting />}
      <Problem error={error} retry={() => setTries(tries + 1)} />
      <div class="row">
        {token && (
          <button type="button" onClick={() => setTrail(trail.slice(0, -1))}>
            {say("pages.previous")}
          </button>
        )}
        {page?.nextPageToken && (
          <button type="button" onClick={() => setTrail([...trail, page.nextPageToken])}>
            {say("pages.next")}
          </button>
        )}
      </div>
    </>
  );
}
