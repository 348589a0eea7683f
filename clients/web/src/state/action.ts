/** The one way for a control to change something on a server. */

import { useRef, useState } from "preact/hooks";
import { presentVisit, type Visit } from "../route";

/**
 * One at a time, keeping the last failure to show. The action is given the visit in which it was
 * pressed, so it cannot pull back a player who has gone to another page.
 */
export function useAction() {
  const [state, setState] = useState<{ isBusy: boolean; error?: unknown }>({ isBusy: false });
  const isRunning = useRef(false);
  async function run(action: (here: Visit) => Promise<unknown>) {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    try {
      await action(presentVisit());
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error });
    } finally {
      isRunning.current = false;
    }
  }
  return { ...state, run };
}
