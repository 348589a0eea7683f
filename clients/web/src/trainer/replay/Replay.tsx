import { create } from "@bufbuild/protobuf";
import { useMemo } from "preact/hooks";
import { me } from "../../api/session";
import { Chips } from "../../cards/Card";
import { codeOf } from "../../cards/cards";
import type { GetReplayResponse } from "../../gen/bura/v1/replay_pb";
import { TableSchema } from "../../gen/bura/v1/table_pb";
import { Choice } from "../../parts/controls";
import { isolated, seatName } from "../../parts/names";
import { Problem } from "../../parts/Problem";
import { link } from "../../route";
import { matchEndText } from "../../table/ending";
import { linesOfEvent } from "../../table/history";
import { LineText } from "../../table/Moves";
import { useFixedTerms } from "../../terms/fixed-terms";
import { say } from "../../words";
import { HandOutcome } from "../board/Verdict";
import type { Review } from "../review/use-review";
import { Select } from "../Select";
import { CopyLink } from "./CopyLink";
import { Judgement, NextFaults, Timeline } from "./Judgement";
import { PlayFromHere } from "./PlayFromHere";
import { linkTo, type Place } from "./place";
import { ReplayBoard } from "./ReplayBoard";
import { Share } from "./Share";
import { Stepper } from "./Stepper";

interface Props {
  id: string;
  replay: GetReplayResponse;
  review: Review;
  place: Place;
  /** What the controls go on from. It differs from `place` until its hand has come. */
  wanted: Place;
  /** Why another place could not be had. */
  error: unknown;
  onGo(place: Place): void;
}

export function Replay({ id, replay, review, place, wanted, error, onGo }: Props) {
  const { rules, players, hands, positions } = replay;
  const table = useMemo(() => create(TableSchema, { rules, players }), [replay]);
  const lines = useMemo(
    () => positions.map(({ event }) => event && linesOfEvent(event)[0]),
    [replay],
  );
  useFixedTerms(replay);

  const { event, held = [], stock = [] } = positions[place.moves] ?? {};
  const [view, line] = [event?.view, lines[place.moves]];
  if (!event || !view) return null;
  const isLast = place.hand === hands.length && place.moves === positions.length - 1;
  const { end = 0, stoppedBy } = (isLast && replay.result) || {};
  const ending = matchEndText(
    end,
    stoppedBy === undefined ? "" : isolated(seatName(table, stoppedBy)),
  );
  const isVisiting = players[replay.seat]?.accountId !== me.value?.id;
  // Whoever did not play is at a public match, whose own address anyone can open.
  const hasPlayed = players.some(({ accountId }) => accountId === me.value?.id);
  const judged = { table, view, place, onGo, review };
  return (
    <div class={`study replay ${place.isOpen ? "open" : ""}`}>
      <ReplayBoard
        {...{ table, event, view, isVisiting }}
        held={place.isOpen ? held.map(({ cards }) => cards) : undefined}
      >
        <Stepper {...{ hands, onGo }} place={wanted} />
      </ReplayBoard>
      <div class="aside">
        <section class="panel talk">
          <header>
            <h1>
              {say("trainer.replay.title")} · <bdi>{seatName(table, replay.seat)}</bdi>
            </h1>
            <small class="step">
              {say("trainer.replay.where", {
                hand: place.hand,
                moves: place.moves,
                all: positions.length - 1,
              })}
            </small>
          </header>
          <Problem error={error} />
          <div class="last-move" aria-live="polite">
            <p>{line && <LineText {...{ line, table }} />}</p>
            <HandOutcome table={table} view={isVisiting ? { ...view, seat: undefined } : view} />
            {ending && <p class="line-result">{ending}</p>}
          </div>
          <Judgement {...judged} />
          {stock.length > 0 && (
            <p class="stock-order">
              <small>{say("trainer.replay.stock")}</small>
              {stock.map((card) => (
                <Chips key={codeOf(card)} cards={[card]} />
              ))}
            </p>
          )}
        </section>
        <section class="panel">
          <Timeline {...judged} />
        </section>
        <NextFaults {...judged} />
        <section class="panel">
          <Choice
            label={say("trainer.replay.cards")}
            options={[
              [false, say("trainer.replay.fromSeat")],
              [true, say("trainer.replay.allOpen")],
            ]}
            value={Boolean(wanted.isOpen)}
            onChange={(isOpen) => onGo({ ...wanted, isOpen })}
          />
          <div class="filters">
            <Select
              label={say("trainer.replay.seat")}
              options={players.map((_, seat) => [seat, seatName(table, seat)])}
              value={wanted.seat ?? replay.seat}
              onChange={(seat) => onGo({ ...wanted, seat })}
            />
            <Select
              label={say("trainer.replay.hand")}
              options={hands.map(({ number }) => [number, say("table.handNumber", { number })])}
              value={wanted.hand}
              onChange={(hand) => onGo({ ...wanted, hand, moves: 0 })}
            />
          </div>
          <div class="row filling">
            <PlayFromHere tableId={id} place={place} disabled={Boolean(view.handResult)} />
            {hasPlayed ? (
              <>
                <Share tableId={id} />
                {!isVisiting && (
                  <Share key={`${place.hand}-${place.moves}`} tableId={id} place={place} />
                )}
              </>
            ) : (
              <CopyLink key={linkTo(id, place)} to={linkTo(id, place)} />
            )}
            <a class="button" href={link("review", id)}>
              {say("advice.review")}
            </a>
          </div>
        </section>
        <section class="panel move-list">
          <h2>{say("table.moves")}</h2>
          {lines.map(
            (each, moves) =>
              each && (
                <a
                  key={each.number}
                  href={linkTo(id, { ...place, moves })}
                  aria-current={moves === place.moves ? "step" : undefined}
                >
                  <small>{moves}</small> <LineText line={each} table={table} />
                </a>
              ),
          )}
        </section>
      </div>
    </div>
  );
}
