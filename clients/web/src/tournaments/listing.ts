import { ask } from "../api/retrying";
import { tournaments } from "../api/services";
import { clockFrom } from "./time";

type Request = Parameters<typeof tournaments.listTournaments>[0];

/** A page of tournaments, and the clock to count down by. */
export async function listTournaments(request: Request, signal?: AbortSignal) {
  const page = await ask((options) => tournaments.listTournaments(request, options), { signal });
  return { ...page, clock: clockFrom(page.now) };
}
