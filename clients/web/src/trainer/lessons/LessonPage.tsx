import type { Lesson } from "../../gen/bura/v1/lesson_pb";
import { useKeys } from "../../input/keys";
import { Awaiting, ErrorPage } from "../../parts/Problem";
import { go, link } from "../../route";
import { useRemembered } from "../../state/remembered";
import { say } from "../../words";
import { lessons } from "../services";
import { useCall } from "../use-call";
import { Step } from "./Step";

export function LessonPage({ id }: { id: string }) {
  const [index, setIndex] = useRemembered<number>("step", 0);
  const { answer, error } = useCall(
    (language, options) => lessons.getLesson({ lessonId: id, language }, options),
    [id],
  );
  const lesson = answer?.lesson;
  if (error && !lesson) {
    return (
      <ErrorPage error={error}>
        <a href={link("learn")}>{say("trainer.lessons.all")}</a>
      </ErrorPage>
    );
  }
  if (!lesson) return <Awaiting />;
  const step = lesson.steps[index];
  if (!step?.view) return <Finished lesson={lesson} onAgain={() => setIndex(0)} />;
  const goOn = () => {
    setIndex(index + 1);
    scrollTo(0, 0);
  };
  return <Step key={index} {...{ lesson, index, step }} view={step.view} onGoOn={goOn} />;
}

function Finished({ lesson, onAgain }: { lesson: Lesson; onAgain(): void }) {
  const next = lesson.nextLessonId;
  const goOn = () => (next ? go("lesson", next) : go(""));
  useKeys({ Enter: goOn });
  return (
    <section class="sheet narrow centred">
      <span class="number done medal" aria-hidden="true">
        ✓
      </span>
      <h1>{say("trainer.lessons.done")}</h1>
      <p>
        <b>{lesson.title}.</b> {lesson.summary}
      </p>
      <button type="button" class="primary" onClick={goOn}>
        {next ? say("trainer.lessons.next") : say("pages.toLobby")}
      </button>
      <div class="row centred">
        <button type="button" onClick={onAgain}>
          {say("trainer.lessons.again")}
        </button>
        <a class="button" href={link("learn")}>
          {say("trainer.lessons.all")}
        </a>
      </div>
    </section>
  );
}
