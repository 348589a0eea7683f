import { Awaiting } from "../../parts/Problem";
import { link } from "../../route";
import { say } from "../../words";
import { lessons } from "../services";
import { useCall } from "../use-call";
import { finishedLessons } from "./finished";

export function LessonList() {
  const { answer, error } = useCall(
    (language, options) => lessons.listLessons({ language }, options),
    [],
  );
  const all = answer?.lessons ?? [];
  const finished = finishedLessons();
  const left = all.filter(({ id }) => !finished.includes(id));
  return (
    <section class={`way lessons ${answer && !left.length ? "all-finished" : ""}`}>
      <div class="row spread">
        <h2>{say("trainer.lessons.title")}</h2>
        {answer && (
          <small>
            {say("trainer.lessons.finishedCount", {
              finished: all.length - left.length,
              all: all.length,
            })}
          </small>
        )}
      </div>
      {!answer && <Awaiting error={error} />}
      <ol>
        {all.map((lesson, index) => (
          <li key={lesson.id} class={lesson === left[0] ? "next" : ""}>
            <a href={link("lesson", lesson.id)}>
              {left.includes(lesson) ? (
                <span class="number">{index + 1}</span>
              ) : (
                <span class="number done" role="img" aria-label={say("trainer.lessons.finished")}>
                  ✓
                </span>
              )}
              <b>{lesson.title}</b>
              <small>{lesson.summary}</small>
            </a>
          </li>
        ))}
      </ol>
    </section>
  );
}
