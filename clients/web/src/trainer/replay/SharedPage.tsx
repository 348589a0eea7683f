import { create } from "@bufbuild/protobuf";
import { useMemo, useState } from "preact/hooks";
import { ask } from "../../api/retrying";
import type { GetReplayResponse } from "../../gen/bura/v1/replay_pb";
import { TableSchema } from "../../gen/bura/v1/table_pb";
import { seatName } from "../../parts/names";
import { Awaiting, ErrorPage } from "../../parts/Problem";
import { useQuery } from "../../state/query";
import { linesOfEvent } from "../../table/history";
import { LineText } from "../../table/Moves";
import { useFixedTerms } from "../../terms/fixed-terms";
import { say } from "../../words";
import { PlayedCards } from "../board/PlayedCards";
import { tableForPosition } from "../board/table-for-position";
import { HandOutcome } from "../board/Verdict";
import { openReplays } from "../services";
import type { Place } from "./place";
import { ReplayBoard } from "./ReplayBoard";
import { Stepper } from "./Stepper";

/** The others have no names here, so they go by their places. */
function tableOf({ rules, players, positions }: GetReplayResponse) {
  const view = positions[0]?.event?.view;
  const places = view ? tableForPosition(view).players : [];
  return create(TableSchema, {
    rules,
    players: players.map((each, seat) =>
      each.name || each.computer ? each : (places[seat] ?? each),
    ),
  });
}

/** A match or a position that somebody has shared. It needs no account, and makes none. */
export function SharedPage({ code }: { code: string }) {
  const [place, setPlace] = useState<Place>({ hand: 1, moves: 0 });
  const { answer, last, error, retry } = useQuery(
    (signal) =>
      ask((call) => openReplays.getSharedReplay({ code, hand: place.hand }, call), { signal }),
    [code, place.hand],
  );
  const replay = last?.replay;
  useFixedTerms(replay);
  const event = replay?.positions[answer ? place.moves : 0]?.event;
  const [line] = useMemo(() => (event ? linesOfEvent(event) : []), [event]);
  if (error) return <ErrorPage {...{ error, retry }} />;
  if (!replay || !event?.view) return <Awaiting />;
  const [table, view, isMatch] = [tableOf(replay), event.view, replay.hands.length > 0];
  return (
    <div class="study replay">
      <ReplayBoard {...{ table, event, view }} isVisiting>
        {isMatch && <Stepper hands={replay.hands} place={place} onGo={setPlace} />}
      </ReplayBoard>
      <div class="aside">
        <section class="panel talk">
          <h1>
            {isMatch ? say("account.sharedMatch") : say("account.sharedPosition")} ·{" "}
            <bdi>{seatName(table, replay.seat)}</bdi>
          </h1>
          <div class="last-move" aria-live="polite">
            <p>{line && <LineText {...{ line, table }} />}</p>
            <HandOutcome table={table} view={{ ...view, seat: undefined }} />
          </div>
          <a class="button primary" href="#/">
            {say("trainer.sharing.playToo")}
          </a>
        </section>
        <PlayedCards {...{ table, view }} />
      </div>
    </div>
  );
}
