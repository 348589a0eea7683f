"""The script that finds puzzles."""

import json
import subprocess
import sys

import pytest

from bura_coach.trainer.puzzles.collection import every_puzzle
from bura_coach.trainer.puzzles.puzzle import Puzzle
from bura_coach.trainer.puzzles.ranking import MARGIN
from tests.support.processes import ROOT
from tools.mining.puzzle_file import write_puzzles


@pytest.mark.release
def test_the_script_finds_the_same_puzzles_on_one_core_and_on_two(tmp_path):
    found = []
    for workers in "12":
        options = ["--scale", "0.004", "--workers", workers, "--out", tmp_path / workers]
        command = [sys.executable, "-m", "tools.mining.mine", *options]
        subprocess.run(command, cwd=ROOT, check=True)
        found.append((tmp_path / workers).read_text())
    assert found[0] == found[1]
    mined = [Puzzle.from_json(json.loads(line)) for line in found[0].splitlines()]
    assert len(mined) >= 5
    assert all(each.ranking().margin >= MARGIN for each in mined)

    wrong = mined[0]._replace(answer=mined[0].ranking().choices[1].move)
    write_puzzles([wrong, *mined[1:]], tmp_path / workers)
    subprocess.run(command, cwd=ROOT, check=True)
    refilled = every_puzzle(tmp_path / workers)
    assert refilled[wrong.id].is_retired
    assert refilled.keys() > {each.id for each in mined}
