import { isNameless } from "../api/session";
import { TournamentFilter } from "../gen/bura/v1/tournament_pb";
import { Choice } from "../parts/controls";
import { useRemembered } from "../parts/hooks";
import { Paged } from "../parts/Paged";
import { link } from "../route";
import { words } from "../words";
import { listTournaments } from "./listing";
import { Rows } from "./Rows";

const { RUNNING, UPCOMING, FINISHED } = TournamentFilter;
const REFRESH_MS = 5000;
const pageSize = 10;

export function ListPage() {
  const w = words.value;
  const t = w.tournaments;
  const [own, setOwn] = useRemembered("own", false);
  return (
    <section class="sheet">
      <div class="row spread">
        <h1>{w.pages.tournaments}</h1>
        <a class="button" href={link("new-tournament")}>
          {t.make}
        </a>
      </div>
      <p class="quiet">{t.blurb}</p>
      {!isNameless() && (
        <Choice
          label={t.which}
          options={[
            [false, t.public],
            [true, t.yours],
          ]}
          value={own}
          onChange={setOwn}
        />
      )}
      {[RUNNING, UPCOMING, FINISHED].map((filter) => (
        <section key={filter} class="part" aria-label={t.lists[filter]}>
          <h2>{t.lists[filter]}</h2>
          <Paged
            name={`${filter} ${own}`}
            refreshMs={REFRESH_MS}
            fetch={(pageToken, signal) =>
              listTournaments({ filter, own, pageSize, pageToken }, signal)
            }
          >
            {({ tournaments, clock }) => <Rows {...{ tournaments, clock }} none={t.none} />}
          </Paged>
        </section>
      ))}
    </section>
  );
}
