import { CardText } from "../../cards/CardText";
import { chanceText } from "../../coach/figures";
import { Why } from "../../coach/why/Why";
import type { Move, View } from "../../gen/bura/v1/game_pb";
import type { AttemptPuzzleResponse, Puzzle } from "../../gen/bura/v1/puzzle_pb";
import { MoveText } from "../../table/MoveText";
import { isSameMove } from "../../table/picking";
import { say, sayRich } from "../../words";
import { Verdict } from "../board/Verdict";
import { linkToMistake } from "../replay/place";

const MOVES_SHOWN = 3;

interface Props {
  puzzle: Puzzle;
  view: View;
  played: Move;
  judged: AttemptPuzzleResponse;
}

export function Solution({ puzzle: { mistake }, view, played, judged }: Props) {
  const { moves = [], theme, explanation = "", comparison } = judged.solution ?? {};
  const own = moves.find(({ move }) => isSameMove(move, played));
  const shown = moves.filter((each, rank) => rank < MOVES_SHOWN || each === own);
  return (
    <>
      <Verdict
        isRight={judged.correct}
        title={judged.correct ? say("trainer.right") : say("trainer.puzzles.wrong")}
      >
        <CardText text={explanation} />
      </Verdict>
      {comparison && <Why {...{ comparison, view }} isTold />}
      {shown.map((each, rank) => (
        <div key={each} class={`ranked ${rank ? "" : "best"}`}>
          <span>
            <MoveText move={each.move} view={view} />{" "}
            {each === own && <i class="quiet">{say("trainer.puzzles.yours")}</i>}
          </span>
          {rank === 0 && <b>{say("advice.bestMove")}</b>}
          {each.cost && <small>{chanceText(each.cost)}</small>}
        </div>
      ))}
      {theme?.title && (
        <p class="theme">{sayRich("trainer.puzzles.themeIs", { theme: <b>{theme.title}</b> })}</p>
      )}
      {mistake && (
        <p>
          {sayRich("trainer.puzzles.inTheMatch", {
            move: <MoveText move={mistake.played} view={view} />,
          })}{" "}
          · <a href={linkToMistake(mistake)}>{say("trainer.replay.seeInReplay")}</a>
        </p>
      )}
    </>
  );
}
