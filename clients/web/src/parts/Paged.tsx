import type { ComponentChildren } from "preact";
import { useQuery } from "../state/query";
import { useRemembered } from "../state/remembered";
import { say } from "../words";
import { Awaiting, Problem } from "./Problem";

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
  const token = trail.at(-1) ?? "";
  const {
    answer: page,
    error,
    retry,
  } = useQuery((signal) => fetch(token, signal), [name, token], { refreshMs });
  return (
    <>
      {page ? children(page) : !error && <Awaiting />}
      <Problem error={error} retry={retry} />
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
