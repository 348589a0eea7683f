import { lobby, openLobby } from "../api/services";
import { isNameless } from "../api/session";
import type { OnlineBot } from "../gen/bura/v1/lobby_pb";
import { ratingText } from "../parts/names";
import { preferences } from "../preferences";
import { link } from "../route";
import { useQuery } from "../state/query";
import { say } from "../words";
import { account } from "./account-stream";
import { ban } from "./host-news";
import { Person } from "./Person";

export const ONLINE_POLL_MS = 10_000;
const pageSize = 5;

/** A player's own list leaves out those across a block. A visitor has no account to ask with. */
export const botLister = () => (isNameless() ? openLobby : lobby);

export function Bot({ bot }: { bot: OnlineBot }) {
  const standing = bot.standings.find(({ variant }) => variant === preferences.value.variant);
  const note = standing?.ratedPlayed ? ratingText(standing.rating, standing.provisional) : "";
  return bot.account ? <Person account={bot.account} note={note} /> : null;
}

/** A few of those whom the player follows, and of the bots. */
export function OnlineNow() {
  const hasStream = !isNameless() && account.value !== undefined;
  const bots = useQuery(
    (signal) => botLister().listBots({ pageSize }, { signal }),
    [isNameless()],
    { refreshMs: ONLINE_POLL_MS },
  ).answer;
  const followed = useQuery(
    async (signal) => (hasStream ? lobby.listContacts({ pageSize }, { signal }) : undefined),
    [hasStream],
    { refreshMs: ONLINE_POLL_MS },
  ).answer?.contacts.filter(({ online }) => online);
  const others = bots?.bots.filter(
    (bot) => !followed?.some((c) => c.account?.id === bot.account?.id),
  );
  return (
    <section class="way">
      <h2>{say("social.onlineNow")}</h2>
      <ul class="list">
        {followed?.map(({ account }) => account && <Person key={account.id} account={account} />)}
        {others?.map((bot) => (
          <Bot key={bot.account?.id} bot={bot} />
        ))}
        {!followed?.length && !others?.length && (
          <li class="quiet">
            {ban.value
              ? say("refusals.ACCOUNT_BANNED")
              : bots
                ? say("social.nobodyOnline")
                : say("pages.loading")}
          </li>
        )}
      </ul>
      <a href={link("players")}>{say("social.findPlayers")} →</a>
    </section>
  );
}
