/** All that `on-demand.tsx` loads. Nothing in the first load may import from here. */

import { route } from "../route";
import { LearnPage } from "./LearnPage";
import { LessonPage } from "./lessons/LessonPage";
import { ProgressPage } from "./progress/ProgressPage";
import { PuzzlesPage } from "./puzzles/PuzzlesPage";
import { RealCardsPage } from "./real-cards/RealCardsPage";
import { ReplayPage } from "./replay/ReplayPage";
import { SharedPage } from "./replay/SharedPage";
import { ReviewPage } from "./review/ReviewPage";
import "./texts";
import "./styles/review.css";
import "./styles/study.css";
import "./styles/learn.css";
import "./styles/tutor.css";
import "./styles/real-cards.css";

export { linesOfHands } from "./replay/lines-of-hands";
export { Tutor } from "./tutor/Tutor";

export function Page() {
  const { page, id, extra } = route.value;
  switch (page) {
    case "lesson":
      return <LessonPage id={id} />;
    case "puzzles":
      return <PuzzlesPage key={extra} set={id} causeId={id === "cause" ? extra : ""} />;
    case "puzzle":
      return <PuzzlesPage set="one" puzzleId={id} />;
    case "review":
      return <ReviewPage id={id} />;
    case "replay":
      return <ReplayPage id={id} at={extra} />;
    case "shared":
      return <SharedPage code={id} />;
    case "progress":
      return <ProgressPage />;
    case "real-cards":
      return <RealCardsPage />;
    default:
      return <LearnPage />;
  }
}
