import { Choice } from "../parts/controls";
import { CHOICES, prefer, preferences } from "../preferences";
import { MoveText } from "../table/MoveText";
import { sidesOf } from "../table/seating";
import { say } from "../words";
import type { AdviceProps } from "./advice";
import { BestMoves } from "./BestMoves";
import { isForTheScore, outlook, reasonText } from "./figures";
import { Outlook } from "./Outlook";

/** On a phone the rest of the panel is below the fold. A screen reader has it all there. */
function Glance({ view, advice: { answer, latest } }: AdviceProps) {
  const counts = (answer ?? latest)?.counts ?? [];
  const points = sidesOf(view).map((side) => {
    const { exact, seen = 0, expected = 0 } = counts[side] ?? {};
    return exact ? seen : `≈${Math.round(expected)}`;
  });
  return (
    <p class={`glance ${answer ? "" : "stale"}`} aria-hidden="true">
      <span>{reasonText(answer?.moves[0]?.reason, view)}</span>
      <small>
        {say("advice.pointsTaken")} <b>{points.join(" : ")}</b>
      </small>
    </p>
  );
}

export function CoachPanel(props: AdviceProps) {
  const { answer, latest, isAway } = props.advice;
  const { coach: isShown, tutor } = preferences.value;
  const isAdvising = isShown && tutor === "always";
  const figures = isAdvising && !isAway ? (answer ?? latest) : undefined;
  return (
    <section class={`panel coach ${isAdvising ? "open" : ""}`} aria-label={say("advice.coach")}>
      <header>
        <h2>{say("advice.coach")}</h2>
        <p class={`headline ${answer ? "" : "stale"}`} aria-hidden="true">
          {figures && <b>{outlook(figures)}</b>}{" "}
          <MoveText move={answer?.moves[0]?.move} view={props.view} />{" "}
          {isForTheScore(answer?.moves[0]?.reason) && say("advice.forTheScore")}
          {props.advice.percentReady &&
            say("advice.gettingReady", { percent: props.advice.percentReady })}
          {isShown && !isAdvising && say(`advice.tutors.${tutor}`)}
        </p>
        <button type="button" aria-expanded={isShown} onClick={() => prefer({ coach: !isShown })}>
          {isShown ? say("advice.hide") : say("advice.show")}
        </button>
      </header>
      {figures && <Glance {...props} />}
      {isAdvising && <Outlook {...props} />}
      {isAdvising && <BestMoves {...props} />}
      {isShown && tutor !== "always" && <p class="quiet">{say(`advice.tutorNotes.${tutor}`)}</p>}
      {isShown && (
        <Choice
          label={say("advice.tutor")}
          options={CHOICES.tutor.map((mode) => [mode, say(`advice.tutors.${mode}`)])}
          value={tutor}
          onChange={(mode) => prefer({ tutor: mode })}
        />
      )}
    </section>
  );
}
