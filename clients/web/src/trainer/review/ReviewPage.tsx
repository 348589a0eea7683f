import { useState } from "preact/hooks";
import { ask } from "../../api/retrying";
import { tables } from "../../api/services";
import { me } from "../../api/session";
import { signed } from "../../coach/figures";
import { Label, type ReviewMatchResponse } from "../../gen/bura/v1/coach_pb";
import { Choice } from "../../parts/controls";
import { useAnswer } from "../../parts/hooks";
import { seatName } from "../../parts/names";
import { Awaiting, ErrorPage } from "../../parts/Problem";
import { link } from "../../route";
import { useKeys } from "../../table/keys";
import { termsText } from "../../terms/terms-text";
import { say } from "../../words";
import { PlayFromHere } from "../replay/PlayFromHere";
import { linkTo, placeBefore } from "../replay/place";
import { reviewOf } from "../services";
import { Graph } from "./Graph";
import { Mistake } from "./Mistake";

interface RecordedPlayer {
  name: string;
  account_id: string | null;
}

export function ReviewPage({ id }: { id: string }) {
  const record = useAnswer(
    (signal) => ask((options) => tables.getRecord({ tableId: id }, options), { signal }),
    id,
  );
  const recordJson = record.answer?.recordJson;
  const review = useAnswer((signal) => reviewOf(id, signal), id);
  if (record.error) return <ErrorPage error={record.error} />;
  return (
    <section class="sheet review">
      <div class="row spread">
        <h1>{say("advice.reviewTitle")}</h1>
        <a class="button" href={link("replay", id)}>
          {say("trainer.replay.open")}
        </a>
      </div>
      {review.answer && recordJson ? (
        <Review id={id} review={review.answer} players={JSON.parse(recordJson).players} />
      ) : (
        <Awaiting error={review.error} text={say("advice.reviewing")} />
      )}
      {recordJson && (
        <button
          type="button"
          class="download"
          onClick={() => download(`bura-${id}.json`, recordJson)}
        >
          {say("advice.downloadRecord")}
        </button>
      )}
    </section>
  );
}

function download(name: string, json: string): void {
  const href = URL.createObjectURL(new Blob([json, "\n"], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

interface Props {
  id: string;
  review: ReviewMatchResponse;
  players: RecordedPlayer[];
}

function Review({ id, review, players }: Props) {
  const ownSeat = players.findIndex((player) => player.account_id === me.value?.id);
  const [{ seat, step }, setPlace] = useState({ seat: Math.max(0, ownSeat), step: 0 });
  const seated = {
    players: players.map(({ name, account_id }) => ({ name, computer: !account_id })),
  };
  const decisions = review.decisions.filter((decision) => decision.seat === seat);
  const mistakes = decisions.filter((decision) => decision.label !== Label.UNSPECIFIED);
  const current = mistakes[step];
  const stepTo = (next: number) => mistakes[next] && setPlace({ seat, step: next });
  useKeys({ ArrowLeft: () => stepTo(step - 1), ArrowRight: () => stepTo(step + 1) });

  const [played, side] = [review.seats[seat], review.sides[seat % 2]];
  const tallies = [
    [
      say("advice.tallies.inaccuracies", { count: played?.inaccuracies ?? 0 }),
      played?.inaccuracies,
      "label-1",
    ],
    [say("advice.tallies.mistakes", { count: played?.mistakes ?? 0 }), played?.mistakes, "label-2"],
    [say("advice.tallies.blunders", { count: played?.blunders ?? 0 }), played?.blunders, "label-3"],
    [say("advice.tallies.skill"), signed(side?.skill ?? 0, 1), ""],
    [say("advice.tallies.luck"), signed(side?.luck ?? 0, 1), ""],
  ] as const;
  return (
    <>
      <p class="quiet">{termsText(review.rules)}</p>
      <Choice
        label={say("pages.player")}
        options={players.map((_, index) => [index, seatName(seated, index)])}
        value={seat}
        onChange={(next) => setPlace({ seat: next, step: 0 })}
      />
      {!review.complete && <p class="problem">{say("advice.reviewCutShort")}</p>}
      <Graph {...{ decisions, current }} onPick={(picked) => stepTo(mistakes.indexOf(picked))} />
      {current ? (
        <>
          <div class="row spread">
            <button type="button" disabled={step === 0} onClick={() => stepTo(step - 1)}>
              ← {say("pages.previous")}
            </button>
            <h2 class="step">
              {step + 1} / {mistakes.length}
            </h2>
            <button type="button" disabled={!mistakes[step + 1]} onClick={() => stepTo(step + 1)}>
              {say("pages.next")} →
            </button>
          </div>
          <Mistake decision={current} />
          <div class="row">
            <a class="button" href={linkTo(id, placeBefore(current))}>
              {say("trainer.replay.seeInReplay")}
            </a>
            <PlayFromHere tableId={id} place={placeBefore(current)} />
          </div>
        </>
      ) : (
        <p>{say("advice.noMistakes")}</p>
      )}
      <div class="tallies">
        {tallies.map(([name, value, tone]) => (
          <p key={name}>
            <b class={tone}>{value}</b> {name}
          </p>
        ))}
      </div>
      <p class="quiet">{say("advice.skillAndLuck")}</p>
    </>
  );
}
