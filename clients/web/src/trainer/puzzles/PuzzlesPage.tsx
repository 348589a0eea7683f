import type { CallOptions } from "@connectrpc/connect";
import { useState } from "preact/hooks";
import type { Puzzle, PuzzleStanding } from "../../gen/bura/v1/puzzle_pb";
import { Awaiting } from "../../parts/Problem";
import { go, link } from "../../route";
import { say } from "../../words";
import { puzzles } from "../services";
import { useCall } from "../use-call";
import { type Filter, Filters } from "./Filters";
import { kindNamed } from "./kinds";
import { Solving } from "./Solving";

const MOST_SKIPPED = 100;

interface Props {
  /** "daily", "mistakes", "one", "cause", a kind's name, or nothing for any puzzle. */
  set: string;
  puzzleId?: string;
  causeId?: string;
}

interface Wanted {
  filter: Filter;
  skipPuzzleIds: string[];
}

interface Fetched {
  puzzle?: Puzzle;
  standing?: PuzzleStanding;
}

function fetchPuzzle(
  { set, puzzleId }: Props,
  { filter, skipPuzzleIds }: Wanted,
  language: string,
  options: CallOptions,
): Promise<Fetched> {
  if (puzzleId !== undefined) return puzzles.getPuzzle({ puzzleId, language }, options);
  if (set === "daily") return puzzles.getDailyPuzzle({ language }, options);
  if (set === "mistakes") return puzzles.getNextMistake({ skipPuzzleIds, language }, options);
  return puzzles.getNextPuzzle({ ...filter, skipPuzzleIds, language }, options);
}

export function PuzzlesPage({ set, puzzleId, causeId = "" }: Props) {
  const [wanted, setWanted] = useState<Wanted>({
    filter: { kind: kindNamed(set), variant: 0, difficulty: 0, themeId: "", causeId },
    skipPuzzleIds: [],
  });
  const { answer, error } = useCall(
    (language, options): Promise<Fetched> => {
      // A change of language must not bring another puzzle.
      const shownId = answer?.puzzle?.id;
      return fetchPuzzle({ set, puzzleId: shownId ?? puzzleId }, wanted, language, options);
    },
    [wanted],
  );
  const puzzle = answer?.puzzle;
  const isSingle = set === "daily" || set === "one";
  const title =
    set === "daily"
      ? say("trainer.puzzles.daily")
      : set === "mistakes"
        ? say("trainer.puzzles.mistakes")
        : say("trainer.puzzles.one");
  const filters = !isSingle && set !== "mistakes" && (
    <Filters filter={wanted.filter} onChange={(filter) => setWanted({ ...wanted, filter })} />
  );

  function goOn(wasTried: boolean) {
    if (isSingle) return go("puzzles");
    // A mistake that was failed again is to come back.
    const passed = puzzle && !(wasTried && set === "mistakes") ? [puzzle.id] : [];
    const skipPuzzleIds = [...wanted.skipPuzzleIds, ...passed].slice(-MOST_SKIPPED);
    setWanted({ ...wanted, skipPuzzleIds });
    scrollTo(0, 0);
  }

  if (puzzle?.view) {
    return (
      <Solving
        isDaily={set === "daily"}
        {...{ title, puzzle }}
        view={puzzle.view}
        standing={answer?.standing}
        onGoOn={goOn}
      >
        {filters}
      </Solving>
    );
  }
  if (!answer && !error) return <Awaiting />;
  return (
    <section class="sheet narrow">
      <h1>{title}</h1>
      {error ? (
        <Awaiting error={error} />
      ) : (
        <p>
          {answer?.standing?.mistakesDue
            ? say("trainer.puzzles.onlySkippedLeft")
            : say("trainer.puzzles.noMistakes")}
        </p>
      )}
      {filters}
      <a class="button" href={link("learn")}>
        {say("pages.titles.learn")}
      </a>
    </section>
  );
}
