import { useRef, useState } from "preact/hooks";
import { Variant } from "../../gen/bura/v1/game_pb";
import type { GetProgressResponse } from "../../gen/bura/v1/progress_pb";
import { Choice } from "../../parts/controls";
import { useWork } from "../../parts/hooks";
import { Awaiting, Problem } from "../../parts/Problem";
import { VARIANTS } from "../../preferences";
import { link } from "../../route";
import { words } from "../../words";
import { linkToPuzzlesOf } from "../puzzles/kinds";
import { Standing } from "../puzzles/Standing";
import { progress, reviewOf } from "../services";
import { useCall } from "../use-call";
import { trainerWords } from "../words";
import { ByKind } from "./ByKind";
import { Trend } from "./Trend";

export function ProgressPage() {
  const [w, t] = [words.value, trainerWords.value];
  const [variant, setVariant] = useState(Variant.UNSPECIFIED);
  const [reviews, setReviews] = useState(0);
  const { last, error } = useCall(
    (language, options) => progress.getProgress({ language, variant }, options),
    [variant, reviews],
  );

  // A match counts once it is reviewed, so the page has that done, one at a time and once each.
  const tried = useRef(new Set<string>());
  const [failure, setFailure] = useState<unknown>();
  const waiting = last?.unreviewedTableIds.filter((id) => !tried.current.has(id)) ?? [];
  const [next] = waiting;
  useWork(async (signal) => {
    if (!next) return;
    await reviewOf(next, signal).catch((cause) => signal.aborted || setFailure(cause));
    if (signal.aborted) return;
    tried.current.add(next);
    setReviews(tried.current.size);
  }, next);

  return (
    <section class="sheet progress">
      <h1>{t.progress.title}</h1>
      {last && (
        <Choice
          label={w.variant}
          options={[Variant.UNSPECIFIED, ...VARIANTS].map((each) => [
            each,
            w.variants[each] ?? t.any,
          ])}
          value={variant}
          onChange={setVariant}
        />
      )}
      {(error || !last) && <Awaiting error={error} />}
      {next && (
        <p class="quiet" role="status">
          {t.progress.reviewing(waiting.length)}
        </p>
      )}
      <Problem error={failure} />
      {last?.matches.length ? <Figures of={last} /> : last && !next && <p>{t.progress.none}</p>}
      {last && <Standing standing={last.standing} />}
    </section>
  );
}

function Figures({ of }: { of: GetProgressResponse }) {
  const [w, t] = [words.value, trainerWords.value];
  const { total, weakestKind } = of;
  return (
    <>
      <div class="tallies">
        <p>
          <b>{t.progress.perDecision(total?.givenAwayPerDecision ?? 0)}</b> {t.progress.givenAway}
        </p>
        {(["inaccuracies", "mistakes", "blunders"] as const).map((name, index) => (
          <p key={name}>
            <b class={`label-${index + 1}`}>{total?.[name]}</b> {w.tallies[name](total?.[name])}
          </p>
        ))}
      </div>
      <p class="quiet">{t.progress.basis(total?.decisions ?? 0, of.matches.length)}</p>
      <Trend matches={of.matches} />
      <ByKind kinds={of.kinds} weakest={weakestKind} />
      {weakestKind > 0 && (
        <section class="weakest">
          <h2>{t.progress.weakest(t.kinds[weakestKind] ?? "")}</h2>
          <div class="row filling">
            {of.puzzles.map(({ id, view, difficulty }) => (
              <a key={id} class="button" href={link("puzzle", id)}>
                {w.variants[view?.rules?.variant ?? 0]} · {t.puzzles.difficulties[difficulty]}
              </a>
            ))}
            <a class="button" href={linkToPuzzlesOf(weakestKind)}>
              {t.progress.morePuzzles} →
            </a>
          </div>
        </section>
      )}
    </>
  );
}
