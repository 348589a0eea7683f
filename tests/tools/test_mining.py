"""The script that finds puzzles."""

import json
import subprocess
import sys

import pytest

from bura_coach.trainer.puzzles.puzzle import Puzzle
from bura_coach.trainer.puzzles.ranking import MARGIN
from tests.support.processes import ROOT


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
    assert all(each.choices[1].given_away >= MARGIN for each in mined)
