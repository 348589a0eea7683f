import { useState } from "preact/hooks";

/** State that is kept with this step of the browser's history, and so outlasts Back and a reload. */
export function useRemembered<Value>(name: string, initial: Value) {
  const [, redraw] = useState(0);
  function remember(value: Value): void {
    history.replaceState({ ...history.state, [name]: value }, "");
    redraw((count) => count + 1);
  }
  return [(history.state?.[name] ?? initial) as Value, remember] as const;
}
