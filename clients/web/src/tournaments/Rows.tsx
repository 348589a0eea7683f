import { Variant } from "../gen/bura/v1/game_pb";
import type { Player } from "../gen/bura/v1/table_pb";
import { Admission, type Tournament } from "../gen/bura/v1/tournament_pb";
import { isolated, shownName } from "../parts/names";
import { link } from "../route";
import { clockText, termsText } from "../terms/terms-text";
import { say, sayEnum } from "../words";
import { Countdown } from "./Countdown";
import { entered } from "./entries";
import { dateText, lengthText, type ServerClock } from "./time";

export const isForPairs = ({ options }: Tournament) =>
  options?.rules?.variant === Variant.TWO_VS_TWO;

export function playersText(players: Player[]): string {
  return players.map(({ name }) => isolated(shownName(name))).join(" + ");
}

export function scheduleText({ options }: Tournament): string {
  return `${dateText(options?.startsAt)} · ${lengthText(options?.lengthSeconds ?? 0)}`;
}

export function entriesText(tournament: Tournament): string {
  const count = tournament.entryCount;
  return isForPairs(tournament)
    ? say("tournaments.pairCount", { count })
    : say("tournaments.playerCount", { count });
}

function Row({ tournament, clock }: { tournament: Tournament; clock: ServerClock }) {
  const { id, code, options, winners } = tournament;
  const facts = [
    scheduleText(tournament),
    options?.admission !== Admission.PEOPLE &&
      sayEnum("tournaments.admitted", Admission, options?.admission ?? 0),
    entriesText(tournament),
    winners.length > 0 && say("tournaments.winner", { names: playersText(winners) }),
  ];
  return (
    <li>
      <span class="pairing">
        <a href={link("tournament", code || id)}>
          <bdi>{options?.name}</bdi>
        </a>
        <small>
          {termsText(options?.rules, options?.rated)} · {clockText(options?.clock)}
        </small>
        <small>{facts.filter(Boolean).join(" · ")}</small>
        {entered(id) && <small class="entered">{say("tournaments.entered")}</small>}
      </span>
      <Countdown {...{ tournament, clock }} />
    </li>
  );
}

interface Props {
  tournaments: Tournament[];
  clock: ServerClock;
  /** What to say if there are none. */
  none: string;
}

export function Rows({ tournaments, clock, none }: Props) {
  return (
    <ul class="list tournament-rows">
      {!tournaments.length && <li class="quiet">{none}</li>}
      {tournaments.map((tournament) => (
        <Row key={tournament.id} {...{ tournament, clock }} />
      ))}
    </ul>
  );
}
