/** What the first load knows of the trainer. Its code, styles and words come when first needed. */

import { signal } from "@preact/signals";
import type { ComponentProps } from "preact";
import { useMemo } from "preact/hooks";
import type { Table } from "../gen/bura/v1/table_pb";
import { Awaiting } from "../parts/Problem";
import { preferences } from "../preferences";
import { useQuery } from "../state/query";
import { say } from "../words";
import type * as Trainer from "./index";

export const PAGES_WITH_SET_TERMS = [
  "learn",
  "lesson",
  "puzzles",
  "puzzle",
  "review",
  "replay",
  "shared",
  "progress",
];

export function isTrainerPage(page: string): boolean {
  return page === "real-cards" || PAGES_WITH_SET_TERMS.includes(page);
}

const loaded = signal<typeof Trainer | undefined>(undefined);

async function load(): Promise<typeof Trainer> {
  loaded.value = await import("./index");
  return loaded.value;
}

/** A browser does not fetch a failed module again, and a new release has other files. */
function NotLoaded({ look }: { look: string }) {
  return (
    <section class={look}>
      <p class="problem" role="alert">
        {say("advice.learn.notLoaded")}
      </p>
      <button type="button" onClick={() => location.reload()}>
        {say("advice.learn.reload")}
      </button>
    </section>
  );
}

export function TrainerPage() {
  const error = useQuery(load, []).error;
  if (loaded.value) return <loaded.value.Page />;
  return error ? <NotLoaded look="sheet narrow centred" /> : <Awaiting />;
}

export function Tutor(props: Omit<ComponentProps<typeof Trainer.Tutor>, "madeBefore">) {
  // Taken here, so that a move made while the tutor loads is judged too.
  const madeBefore = useMemo(() => props.live.made.peek(), [preferences.value.tutor]);
  const error = useQuery(load, []).error;
  if (loaded.value) return <loaded.value.Tutor {...props} madeBefore={madeBefore} />;
  return error ? <NotLoaded look="plaque" /> : null;
}

/** The hands that were finished before a take-back, of which the fork's stream tells nothing. */
export async function linesBeforeFork(table: Table | undefined, signal?: AbortSignal) {
  const { forkedFrom = "", setHands = 0 } = table?.practice ?? {};
  if (!forkedFrom || setHands < 2) return [];
  return (await load()).linesOfHands(forkedFrom, setHands - 1, signal);
}
