import type { ComponentChildren } from "preact";
import { PuzzleStatus } from "../gen/bura/v1/puzzle_pb";
import { Problem } from "../parts/Problem";
import { link } from "../route";
import { say } from "../words";
import { LessonList } from "./lessons/LessonList";
import { Standing } from "./puzzles/Standing";
import { puzzles } from "./services";
import { useCall } from "./use-call";

export function LearnPage() {
  return (
    <div class="lobby learn">
      <h1>{say("pages.titles.learn")}</h1>
      <LessonList />
      <div class="other-ways">
        <Puzzles />
        <TrainerSection part="progress">
          <a class="button" href={link("progress")}>
            {say("trainer.progress.open")}
          </a>
        </TrainerSection>
        <TrainerSection part="realCards">
          <a class="button" href={link("real-cards")}>
            {say("trainer.realCards.open")}
          </a>
        </TrainerSection>
      </div>
    </div>
  );
}

function TrainerSection(props: {
  part: "puzzles" | "progress" | "realCards";
  children: ComponentChildren;
}) {
  return (
    <section class="way">
      <h2>{say(`trainer.${props.part}.title`)}</h2>
      <p class="quiet">{say(`trainer.${props.part}.blurb`)}</p>
      {props.children}
    </section>
  );
}

function Puzzles() {
  const { answer, error } = useCall(
    (language, options) => puzzles.getDailyPuzzle({ language }, options),
    [],
  );
  const due = answer?.standing?.mistakesDue;
  return (
    <TrainerSection part="puzzles">
      <Problem error={error} />
      {answer && <Standing standing={answer.standing} />}
      <div class="row filling">
        <a class="button" href={link("puzzles", "daily")}>
          {say("trainer.puzzles.daily")}
          {answer?.puzzle?.status === PuzzleStatus.SOLVED && " ✓"}
        </a>
        <a class="button" href={link("puzzles")}>
          {say("trainer.puzzles.open")}
        </a>
        <a class="button" href={link("puzzles", "mistakes")}>
          {say("trainer.puzzles.mistakes")}
          {due ? ` (${due})` : ""}
        </a>
      </div>
    </TrainerSection>
  );
}
