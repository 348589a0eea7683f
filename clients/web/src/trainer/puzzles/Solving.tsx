import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { newRequestId } from "../../api/services";
import { CardText } from "../../cards/CardText";
import type { Face } from "../../cards/cards";
import type { Move, View } from "../../gen/bura/v1/game_pb";
import { Difficulty, type Puzzle, type PuzzleStanding } from "../../gen/bura/v1/puzzle_pb";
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
import { puzzles } from "../services";
import { useCall } from "../use-call";
import { Solution } from "./Solution";
import { Standing } from "./Standing";

interface Props {
  title: string;
  puzzle: Puzzle;
  view: View;
  standing: PuzzleStanding | undefined;
  onGoOn(wasTried: boolean): void;
  children: ComponentChildren;
}

export function Solving({ title, puzzle, view, standing, onGoOn, children }: Props) {
  const picks = useSignal<Face[]>([]);
  const [attempt, setAttempt] = useState<{ move: Move; requestId: string }>();
  const { answer: judged, error } = useCall(
    async (language, options) => {
      if (!attempt) return undefined;
      // A rating needs an account that lasts, and an onlooker's gives way at its first match.
      if (standing) await getReadyToSit();
      return puzzles.attemptPuzzle({ puzzleId: puzzle.id, language, ...attempt }, options);
    },
    [attempt],
  );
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
            <a href={link("puzzle", puzzle.id)}>{say("trainer.puzzles.link")}</a>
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
