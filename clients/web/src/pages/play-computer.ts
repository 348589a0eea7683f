import { ask } from "../api/retrying";
import { matchmaker, newRequestId } from "../api/services";
import { termsToAsk } from "../terms/chosen-terms";

/** Opens a table against the computer, on the terms in the top bar, and gives its id. */
export async function openComputerTable(): Promise<string> {
  const request = { ...(await termsToAsk()), requestId: newRequestId() };
  const { seating } = await ask((options) => matchmaker.playComputer(request, options));
  return seating?.tableId ?? "";
}
