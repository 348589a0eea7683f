/** Saving all that the service keeps about the player. */

import { ask } from "./retrying";
import { accounts } from "./services";

const LONGEST_MS = 600_000;

export async function downloadData(): Promise<void> {
  const pieces = await ask(
    async (options) => {
      const received = [];
      for await (const { text } of accounts.downloadData({}, options)) received.push(text);
      return received;
    },
    { timeoutMs: LONGEST_MS },
  );
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(pieces, { type: "application/json" }));
  link.download = "bura-data.json";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LONGEST_MS);
}
