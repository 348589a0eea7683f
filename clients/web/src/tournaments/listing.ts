import { ask } from "../api/retrying";
import { openTournaments, tournaments } from "../api/services";
import { isNameless } from "../api/session";
import { clockFrom } from "./time";

type Request = Parameters<typeof tournaments.listTournaments>[0];

/** A page of tournaments, and the clock to count down by. */
export async function listTournaments(request: Request, signal?: AbortSignal) {
  const service = isNameless() && !request.own ? openTournaments : tournaments;
  const page = await ask((options) => service.listTournaments(request, options), { signal });
  return { ...page, clock: clockFrom(page.now) };
}
