import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { newRequestId } from "../../api/services";
import { CardText } from "../../cards/CardText";
import type { Face } from "../../cards/cards";
import type { View } from "../../gen/bura/v1/game_pb";
import {
  Difficulty,
  type Puzzle,
  type PuzzleStanding,
  PuzzleStatus,
} from "../../gen/bura/v1/puzzle_pb";
import { GuestName, getReadyToSit } from "../../parts/GuestName";
import { Problem } from "../../parts/Problem";
import { link } from "../../route";
import { Controls } from "../../table/Controls";
import { stillFrame } from "../../table/frames";
import { termsText } from "../../terms/terms-text";
import { say, sayEnum } from "../../words";
import { Board } from "../board/Board";
import { PlayedCards } from "../board/PlayedCards";
import { tableForPosition } from "../board/table-for-position";
import { Share } from "../replay/Share";
import { puzzles } from "../services";
import { useCall } from "../use-call";
import { dailyAttempt, keepDailyAttempt } from "./daily-attempt";
import { Solution } from "./Solution";
import { Standing } from "./Standing";

interface Props {
  title: string;
  isDaily: boolean;
  puzzle: Puzzle;
  view: View;
  standing: PuzzleStanding | undefined;
  onGoOn(wasTried: boolean): void;
  children: ComponentChildren;
}

export function Solving({ title, isDaily, puzzle, view, standing, onGoOn, children }: Props) {
  const picks = useSignal<Face[]>([]);
  const [attempt, setAttempt] = useState(() => (isDaily ? dailyAttempt(puzzle.id) : undefined));
  const { answer: judged, error } = useCall(
    async (language, options) => {
      if (!attempt) return undefined;
      // A rating needs an account that lasts, and an onlooker's gives way at its first match.
      if (standing) await getReadyToSit();
      return puzzles.attemptPuzzle({ puzzleId: puzzle.id, language, ...attempt }, options);
    },
    [attempt],
  );
  useEffect(() => {
    if (isDaily && judged && attempt) keepDailyAttempt(puzzle.id, attempt);
  }, [judged]);
  const { mistake } = puzzle;
  const table = tableForPosition(view);
  const isOpen = !judged && (!attempt || Boolean(error));
  const about = [
    termsText(view.rules),
    sayEnum("trainer.puzzles.difficulties", Difficulty, puzzle.difficulty),
  ];
  return (
    <div class="study">
      <Board table={table} frame={stillFrame(view)}>
        <Controls
          {...{ view, picks }}
          legal={isOpen ? view.legalMoves : []}
          best={judged?.solution?.moves[0]?.move}
          onPlay={(move) => setAttempt({ move, requestId: newRequestId() })}
          onGoOn={judged && (() => onGoOn(true))}
        >
          {judged && (
            <button type="button" class="primary" onClick={() => onGoOn(true)}>
              {say("trainer.puzzles.next")}
            </button>
          )}
        </Controls>
      </Board>
      <div class="aside">
        <section class="panel talk">
          <header>
            <h1>{title}</h1>
            <small>{about.filter(Boolean).join(" · ")}</small>
          </header>
          {puzzle.retired && <p class="retired quiet">{say("trainer.puzzles.retired")}</p>}
          {isDaily && !attempt && puzzle.status === PuzzleStatus.SOLVED && (
            <p class="quiet">{say("trainer.puzzles.solvedBefore")}</p>
          )}
          <Problem error={error} />
          {judged && attempt ? (
            <Solution {...{ puzzle, view, judged }} played={attempt.move} />
          ) : (
            <p class="task">
              <CardText text={puzzle.prompt} />
            </p>
          )}
          <Standing standing={judged?.standing ?? standing} change={judged?.ratingChange} />
          <div class="row spread">
            {mistake ? (
              <Share
                tableId={mistake.tableId}
                place={{ hand: mistake.hand, moves: mistake.number - 1 }}
              />
            ) : (
              <a href={link("puzzle", puzzle.id)}>{say("trainer.puzzles.link")}</a>
            )}
            {!judged && (
              <button type="button" onClick={() => onGoOn(false)}>
                {say("trainer.puzzles.skip")}
              </button>
            )}
          </div>
        </section>
        <PlayedCards {...{ table, view }} />
        {standing && (
          <div class="panel optional">
            <GuestName />
          </div>
        )}
        {children}
      </div>
    </div>
  );
}
