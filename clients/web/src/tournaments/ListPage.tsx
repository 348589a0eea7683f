import { isNameless } from "../api/session";
import { TournamentFilter } from "../gen/bura/v1/tournament_pb";
import { Choice } from "../parts/controls";
import { Paged } from "../parts/Paged";
import { link } from "../route";
import { useRemembered } from "../state/remembered";
import { say, sayEnum } from "../words";
import { listTournaments } from "./listing";
import { Rows } from "./Rows";

const { RUNNING, UPCOMING, FINISHED } = TournamentFilter;
const REFRESH_MS = 5000;
const pageSize = 10;

export function ListPage() {
  const [own, setOwn] = useRemembered("own", false);
  return (
    <section class="sheet">
      <div class="row spread">
        <h1>{say("pages.titles.tournaments")}</h1>
        <a class="button" href={link("new-tournament")}>
          {say("tournaments.make")}
        </a>
      </div>
      <p class="quiet">{say("tournaments.blurb")}</p>
      {!isNameless() && (
        <Choice
          label={say("tournaments.which")}
          options={[
            [false, say("tournaments.public")],
            [true, say("tournaments.yours")],
          ]}
          value={own}
          onChange={setOwn}
        />
      )}
      {[RUNNING, UPCOMING, FINISHED].map((filter) => (
        <section
          key={filter}
          class="part"
          aria-label={sayEnum("tournaments.lists", TournamentFilter, filter)}
        >
          <h2>{sayEnum("tournaments.lists", TournamentFilter, filter)}</h2>
          <Paged
            name={`${filter} ${own}`}
            refreshMs={REFRESH_MS}
            fetch={(pageToken, signal) =>
              listTournaments({ filter, own, pageSize, pageToken }, signal)
            }
          >
            {({ tournaments, clock }) => (
              <Rows {...{ tournaments, clock }} none={say("tournaments.none")} />
            )}
          </Paged>
        </section>
      ))}
    </section>
  );
}
