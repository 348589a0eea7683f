import type { ComponentChildren } from "preact";
import { PuzzleStatus } from "../gen/bura/v1/puzzle_pb";
import { Problem } from "../parts/Problem";
import { link } from "../route";
import { words } from "../words";
import { LessonList } from "./lessons/LessonList";
import { Standing } from "./puzzles/Standing";
import { puzzles } from "./services";
import { useCall } from "./use-call";
import { trainerWords } from "./words";

export function LearnPage() {
  const t = trainerWords.value;
  return (
    <div class="lobby learn">
      <h1>{words.value.pages.learn}</h1>
      <LessonList />
      <div class="other-ways">
        <Puzzles />
        <Way text={t.progress}>
          <a class="button" href={link("progress")}>
            {t.progress.open}
          </a>
        </Way>
        <Way text={t.realCards}>
          <a class="button" href={link("real-cards")}>
            {t.realCards.open}
          </a>
        </Way>
      </div>
    </div>
  );
}

function Way(props: { text: { title: string; blurb: string }; children: ComponentChildren }) {
  return (
    <section class="way">
      <h2>{props.text.title}</h2>
      <p class="quiet">{props.text.blurb}</p>
      {props.children}
    </section>
  );
}

function Puzzles() {
  const t = trainerWords.value.puzzles;
  const { answer, error } = useCall(
    (language, options) => puzzles.getDailyPuzzle({ language }, options),
    [],
  );
  const due = answer?.standing?.mistakesDue;
  return (
    <Way text={t}>
      <Problem error={error} />
      {answer && <Standing standing={answer.standing} />}
      <div class="row filling">
        <a class="button" href={link("puzzles", "daily")}>
          {t.daily}
          {answer?.puzzle?.status === PuzzleStatus.SOLVED && " ✓"}
        </a>
        <a class="button" href={link("puzzles")}>
          {t.open}
        </a>
        <a class="button" href={link("puzzles", "mistakes")}>
          {t.mistakes}
          {due ? ` (${due})` : ""}
        </a>
      </div>
    </Way>
  );
}
