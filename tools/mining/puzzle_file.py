"""Writing the file of puzzles."""

import json
from pathlib import Path

from bura_coach.trainer.puzzles.puzzle import Puzzle


def write_puzzles(puzzles: list[Puzzle], file: Path) -> None:
    in_order = sorted(puzzles, key=lambda each: each.id)
    file.write_text(
        "".join(json.dumps(p.as_json(), separators=(",", ":")) + "\n" for p in in_order)
    )
    retired = sum(each.is_retired for each in puzzles)
    print(f"{len(puzzles) - retired} puzzles and {retired} retired ones in {file}", flush=True)
