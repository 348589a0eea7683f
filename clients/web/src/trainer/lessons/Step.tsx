import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { CardText } from "../../cards/CardText";
import type { Face } from "../../cards/cards";
import type { View } from "../../gen/bura/v1/game_pb";
import type { AnswerLessonStepRequest, Lesson, LessonStep } from "../../gen/bura/v1/lesson_pb";
import type { Event } from "../../gen/bura/v1/table_pb";
import { Problem } from "../../parts/Problem";
import { Controls } from "../../table/Controls";
import { FramePlayer } from "../../table/frame-player";
import { type Frame, framesOf, stillFrame } from "../../table/frames";
import { soundFor } from "../../table/sound-for";
import { say } from "../../words";
import { Board } from "../board/Board";
import { PlayedCards } from "../board/PlayedCards";
import { tableForPosition } from "../board/table-for-position";
import { HandOutcome, Verdict } from "../board/Verdict";
import { lessons } from "../services";
import { useCall } from "../use-call";
import { finishLesson } from "./finished";

/** Plays `events` out from `view`, once they have come. */
function usePlayedOut(view: View, events: Event[] | undefined): Frame {
  const framePlayer = useMemo(() => new FramePlayer(soundFor), []);
  useLayoutEffect(() => {
    const frames = events?.flatMap((event, index) =>
      event.view ? framesOf(event, event.view, events[index - 1]?.view ?? view) : [],
    );
    if (frames?.length) framePlayer.play(frames);
    return () => framePlayer.stop();
  }, [events === undefined]);
  return framePlayer.frame.value ?? stillFrame(view);
}

interface Props {
  lesson: Lesson;
  index: number;
  step: LessonStep;
  view: View;
  onGoOn(): void;
}

export function Step({ lesson, index, step, view, onGoOn }: Props) {
  const picks = useSignal<Face[]>([]);
  const [given, setGiven] = useState<AnswerLessonStepRequest["answer"]>();
  const { answer: verdict, error } = useCall(
    (language, options) =>
      given &&
      lessons.answerLessonStep(
        { lessonId: lesson.id, step: index, language, answer: given },
        options,
      ),
    [given],
  );
  const isRight = verdict?.correct ?? false;
  const frame = usePlayedOut(view, isRight ? verdict?.events : undefined);
  useLayoutEffect(() => {
    if (!verdict) return;
    picks.value = [];
    if (isRight && index === lesson.steps.length - 1) finishLesson(lesson.id);
  }, [verdict]);

  const table = tableForPosition(view);
  return (
    <div class="study">
      <Board {...{ table, frame }} hidesPoints={step.hidePoints && !isRight}>
        <Controls
          view={frame.view}
          legal={isRight ? [] : view.legalMoves}
          picks={picks}
          best={isRight ? undefined : step.guide}
          allowsAnyCards
          onPlay={(move) => setGiven({ case: "move", value: move })}
          onGoOn={isRight ? onGoOn : undefined}
        >
          {isRight && (
            <button type="button" class="primary" onClick={onGoOn}>
              {say("table.continue")}
            </button>
          )}
          {!isRight &&
            step.choices.map((text, choice) => (
              <button
                key={choice}
                type="button"
                class={`answer ${verdict && given?.value === choice ? "call" : ""}`}
                onClick={() => setGiven({ case: "choice", value: choice })}
              >
                <span>
                  <CardText text={text} />
                </span>
              </button>
            ))}
        </Controls>
      </Board>
      <div class="aside">
        <section class="panel talk">
          <header>
            <h1>{lesson.title}</h1>
            <small>
              {index + 1} / {lesson.steps.length}
            </small>
          </header>
          <Problem error={error} />
          {verdict && (
            <Verdict isRight={isRight} title={isRight ? "✓" : say("trainer.lessons.wrong")}>
              <CardText text={verdict.text} />
            </Verdict>
          )}
          <HandOutcome table={table} view={frame.view} />
          <p class={`task ${isRight ? "quiet" : ""}`} aria-live="polite">
            <CardText text={step.text} />
          </p>
        </section>
        <PlayedCards table={table} view={frame.view} />
      </div>
    </div>
  );
}
