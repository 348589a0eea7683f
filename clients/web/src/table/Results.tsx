import { Chips } from "../cards/Card";
import { POINTS } from "../cards/cards";
import { Portrait } from "../cards/Portrait";
import { Level, MatchEnd, type View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { link } from "../route";
import { TournamentResult } from "../tournaments/AtTable";
import { say, sayEnum } from "../words";
import { endingText } from "./ending";
import { handEndText } from "./move-words";
import { RatingChange } from "./RatingChange";
import { Rematch } from "./Rematch";
import { Side } from "./Side";
import { sidesOf } from "./seating";

interface Props {
  table: Table;
  view: View;
}

/** "Computer +2", or that it was drawn, and how the hand ended. */
export function HandVerdict({ table, view }: Props) {
  const { end = 0, winningSide: side } = view.handResult ?? {};
  return (
    <>
      {handEndText(end, view)}
      {side !== undefined && (
        <>
          {" · "}
          <Side {...{ table, view, side }} />
          &nbsp;+{view.stake}
        </>
      )}
    </>
  );
}

export function CountedPiles({ table, view }: Props) {
  if (!view.piles.some((pile) => pile.countedCards.length)) return null;
  return (
    <div class="counted">
      {sidesOf(view).map((side) => (
        <div key={side}>
          <p>
            <Side {...{ table, view, side }} /> <b>{view.piles[side]?.seenPoints}</b>
          </p>
          <Chips cards={view.piles[side]?.countedCards.filter(({ rank }) => POINTS[rank]) ?? []} />
        </div>
      ))}
    </div>
  );
}

function verdict(view: View, winner: number | undefined): "won" | "lost" | undefined {
  if (view.seat === undefined || winner === undefined) return undefined;
  return view.seat % 2 === winner ? "won" : "lost";
}

export function HandResult({ table, view, onContinue }: Props & { onContinue(): void }) {
  const outcome = verdict(view, view.handResult?.winningSide);
  return (
    <div class={`plaque ${outcome ?? ""}`}>
      <h2>{say(`table.handOutcomes.${outcome ?? "over"}`)}</h2>
      <p>
        <HandVerdict {...{ table, view }} />
      </p>
      <CountedPiles {...{ table, view }} />
      <button type="button" onClick={onContinue}>
        {say("table.continue")}
      </button>
    </div>
  );
}

/** The computer's last word, in the character of its level. */
function PartingWord({ table, outcome }: { table: Table; outcome: "won" | "lost" }) {
  if (table.players.filter(({ computer }) => !computer).length > 1) return null;
  const level = table.computerLevel;
  return (
    <p class="character">
      <Portrait level={level} mood={outcome === "won" ? "sad" : "glad"} />
      <q>{sayEnum(outcome === "won" ? "table.concessions" : "table.boasts", Level, level)}</q>
    </p>
  );
}

export function MatchResult({ table, view }: Props) {
  const outcome = verdict(view, view.matchResult?.winningSide);
  const ending = endingText(table, view.matchResult, view.score);
  return (
    <section class={`plaque final ${outcome ?? ""}`} aria-label={say("table.matchOutcomes.over")}>
      <div role="alert">
        <h2>{say(`table.matchOutcomes.${outcome ?? "over"}`)}</h2>
      </div>
      <p class="final-score">
        {sidesOf(view)
          .map((each) => view.score[each] ?? 0)
          .join(" : ")}
      </p>
      {view.matchResult?.end === MatchEnd.SCORE && (
        <p>
          <HandVerdict {...{ table, view }} />
        </p>
      )}
      {ending && <p>{ending}</p>}
      {outcome && view.matchResult?.end === MatchEnd.SCORE && (
        <PartingWord table={table} outcome={outcome} />
      )}
      <CountedPiles {...{ table, view }} />
      {view.seat !== undefined && table.rated && <RatingChange table={table} seat={view.seat} />}
      {table.tournament ? (
        <TournamentResult table={table} isSeated={view.seat !== undefined} />
      ) : (
        view.seat !== undefined && <Rematch table={table} />
      )}
      <div class="row">
        {view.handNumber > 0 && (
          <a class="button" href={link("review", table.id)}>
            {say("advice.review")}
          </a>
        )}
        {!(table.tournament && view.seat !== undefined) && (
          <a class="button" href="#/">
            {say("pages.toLobby")}
          </a>
        )}
      </div>
    </section>
  );
}
