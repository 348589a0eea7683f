import { useRef, useState } from "preact/hooks";
import { Variant } from "../../gen/bura/v1/game_pb";
import type { GetProgressResponse } from "../../gen/bura/v1/progress_pb";
import { DecisionKind, Difficulty } from "../../gen/bura/v1/puzzle_pb";
import { Choice } from "../../parts/controls";
import { Awaiting, Problem } from "../../parts/Problem";
import { VARIANTS } from "../../preferences";
import { link } from "../../route";
import { useQuery } from "../../state/query";
import { say, sayEnum } from "../../words";
import { linkToPuzzlesOf } from "../puzzles/kinds";
import { Standing } from "../puzzles/Standing";
import { askToJudge, progress } from "../services";
import { useCall } from "../use-call";
import { ByCause } from "./ByCause";
import { ByKind } from "./ByKind";
import { givenAwayText } from "./given-away";
import { Trend } from "./Trend";

export function ProgressPage() {
  const [variant, setVariant] = useState(Variant.UNSPECIFIED);
  const [reviews, setReviews] = useState(0);
  const { last, error } = useCall(
    (language, options) => progress.getProgress({ language, variant }, options),
    [variant, reviews],
  );

  // A match counts once it is judged, so the page has that done, one at a time and once each.
  const tried = useRef(new Set<string>());
  const [failure, setFailure] = useState<unknown>();
  const waiting = last?.unreviewedTableIds.filter((id) => !tried.current.has(id)) ?? [];
  const [next] = waiting;
  useQuery(
    async (signal) => {
      if (!next) return;
      const adding = askToJudge((call) => progress.addToProgress({ tableId: next }, call), signal);
      await adding.catch((cause) => signal.aborted || setFailure(cause));
      if (signal.aborted) return;
      tried.current.add(next);
      setReviews(tried.current.size);
    },
    [next],
  );

  return (
    <section class="sheet progress">
      <h1>{say("trainer.progress.title")}</h1>
      {last && (
        <Choice
          label={say("game.variant")}
          options={[Variant.UNSPECIFIED, ...VARIANTS].map((each) => [
            each,
            sayEnum("game.variants", Variant, each) || say("trainer.any"),
          ])}
          value={variant}
          onChange={setVariant}
        />
      )}
      {(error || !last) && <Awaiting error={error} />}
      {next && (
        <p class="quiet" role="status">
          {say("trainer.progress.reviewing", { count: waiting.length })}
        </p>
      )}
      <Problem error={failure} />
      {last?.matches.length ? (
        <Figures of={last} />
      ) : (
        last && !next && <p>{say("trainer.progress.none")}</p>
      )}
      {last && <Standing standing={last.standing} />}
    </section>
  );
}

function Figures({ of }: { of: GetProgressResponse }) {
  const { total, weakestKind } = of;
  return (
    <>
      <div class="tallies">
        <p>
          <b>{givenAwayText(total?.givenAwayPerDecision ?? 0)}</b>{" "}
          {say("trainer.progress.givenAway")}
        </p>
        {(["inaccuracies", "mistakes", "blunders"] as const).map((name, index) => (
          <p key={name}>
            <b class={`label-${index + 1}`}>{total?.[name]}</b>{" "}
            {say(`advice.tallies.${name}`, { count: total?.[name] ?? 0 })}
          </p>
        ))}
      </div>
      <p class="quiet">
        {say("trainer.progress.basis", {
          decisions: total?.decisions ?? 0,
          matches: of.matches.length,
        })}
      </p>
      <div class="row filling">
        <a class="button primary" href={link("puzzles", "mistakes")}>
          {say("trainer.progress.practiseMistakes")}
        </a>
        <a class="button" href={link("review", of.matches.at(-1)?.tableId ?? "")}>
          {say("trainer.progress.reviewLatest")}
        </a>
      </div>
      <ByCause causes={of.causes} />
      <Trend matches={of.matches} />
      <ByKind kinds={of.kinds} weakest={weakestKind} />
      {weakestKind > 0 && (
        <section class="weakest">
          <h2>{sayEnum("trainer.progress.weakest", DecisionKind, weakestKind)}</h2>
          <div class="row filling">
            {of.puzzles.map(({ id, view, difficulty }) => (
              <a key={id} class="button" href={link("puzzle", id)}>
                {sayEnum("game.variants", Variant, view?.rules?.variant ?? 0)} ·{" "}
                {sayEnum("trainer.puzzles.difficulties", Difficulty, difficulty)}
              </a>
            ))}
            <a class="button" href={linkToPuzzlesOf(weakestKind)}>
              {say("trainer.progress.morePuzzles")} →
            </a>
          </div>
        </section>
      )}
    </>
  );
}
