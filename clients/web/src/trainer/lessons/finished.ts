/** The lessons that have been finished in this browser. */

import { load, save } from "../../saved";

const KEY = "bura.lessons";

export function finishedLessons(): string[] {
  const ids = load(KEY)?.finished;
  return Array.isArray(ids) ? ids.map(String) : [];
}

export function finishLesson(id: string): void {
  save(KEY, { finished: [...new Set([...finishedLessons(), id])] });
}
