import { useState } from "preact/hooks";
import { ask } from "../../api/retrying";
import { tables } from "../../api/services";
import { me } from "../../api/session";
import { type Decision, Label } from "../../gen/bura/v1/coach_pb";
import { useKeys } from "../../input/keys";
import { Choice } from "../../parts/controls";
import { seatName } from "../../parts/names";
import { ErrorPage } from "../../parts/Problem";
import { link } from "../../route";
import { useQuery } from "../../state/query";
import { termsText } from "../../terms/terms-text";
import { say } from "../../words";
import { PlayFromHere } from "../replay/PlayFromHere";
import { linkTo, placeBefore } from "../replay/place";
import { Graph } from "./Graph";
import { Mistake } from "./Mistake";
import { ReviewStatus } from "./ReviewStatus";
import { Tallies } from "./Tallies";
import { keyOf, type Review, useReview } from "./use-review";

interface RecordedPlayer {
  name: string;
  account_id: string | null;
}

export function ReviewPage({ id }: { id: string }) {
  const record = useQuery(
    (signal) => ask((options) => tables.getRecord({ tableId: id }, options), { signal }),
    [id],
  );
  const recordJson = record.answer?.recordJson;
  const review = useReview(id);
  if (record.error) return <ErrorPage error={record.error} />;
  return (
    <section class="sheet review">
      <div class="row spread">
        <h1>{say("advice.reviewTitle")}</h1>
        <a class="button" href={link("replay", id)}>
          {say("trainer.replay.open")}
        </a>
      </div>
      <ReviewStatus review={review} />
      {review.rules && recordJson && (
        <SeatReview id={id} review={review} players={JSON.parse(recordJson).players} />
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
  review: Review;
  players: RecordedPlayer[];
}

function SeatReview({ id, review, players }: Props) {
  const ownSeat = players.findIndex((player) => player.account_id === me.value?.id);
  const [{ seat, key }, setPlace] = useState({ seat: Math.max(0, ownSeat), key: "" });
  const seated = {
    players: players.map(({ name, account_id }) => ({ name, computer: !account_id })),
  };
  const decisions = review.decisions.filter((decision) => decision.seat === seat);
  const mistakes = decisions.filter((decision) => decision.label !== Label.UNSPECIFIED);
  const step = Math.max(0, mistakes.map(keyOf).indexOf(key));
  const current = mistakes[step];
  const pick = (decision?: Decision) => decision && setPlace({ seat, key: keyOf(decision) });
  const stepTo = (next: number) => pick(mistakes[next]);
  useKeys({ ArrowLeft: () => stepTo(step - 1), ArrowRight: () => stepTo(step + 1) });

  const whole = review.done?.review;
  return (
    <>
      <p class="quiet">{termsText(review.rules)}</p>
      <Choice
        label={say("pages.player")}
        options={players.map((_, index) => [index, seatName(seated, index)])}
        value={seat}
        onChange={(next) => setPlace({ seat: next, key: "" })}
      />
      <Graph {...{ decisions, current }} onPick={pick} />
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
        <p>{whole?.complete ? say("advice.noMistakes") : say("trainer.review.noneSoFar")}</p>
      )}
      <Tallies decisions={decisions} side={whole?.complete ? whole.sides[seat % 2] : undefined} />
    </>
  );
}
