"""The learning example trains, and its `choose` plays in the arena."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.processes import ROOT, bura

UNSEEN_DEALS = 9001
"""The seed of deals that the example was not tuned on."""


@pytest.fixture
def folder(tmp_path):
    shutil.copy(ROOT / "examples" / "learner.py", tmp_path)
    return tmp_path


def train(folder, *flags):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # Other tests have the other cores.
    subprocess.run([sys.executable, "learner.py", *flags], cwd=folder, env=environment, check=True)


def against_greedy(folder, *flags):
    terms = ("--seed", UNSEEN_DEALS, "--jobs", 1, "--json", *flags)
    result = bura("arena", "learner:choose", "greedy", *terms, cwd=folder)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_a_little_training_already_beats_greedy(folder):
    train(folder, "--rounds", "15")
    assert against_greedy(folder, "--deals", 400)["interval"][0] > 0.5
    calling = ("learner:choose", "policy@0", "--variant", "two-vs-two", "--matches", "--deals", 2)
    result = bura("arena", *calling, cwd=folder)
    assert result.returncode == 0, result.stderr


def test_an_untrained_agent_says_how_to_train_it(folder):
    result = subprocess.run(
        [sys.executable, "-c", "import learner"], cwd=folder, capture_output=True, text=True
    )
    assert "There is no learner.npz yet. Train it: python" in result.stderr


@pytest.mark.release
@pytest.mark.timeout(1200)
def test_the_whole_training_beats_greedy_by_a_wide_margin(folder):
    train(folder)
    assert against_greedy(folder, "--deals", 2000)["interval"][0] > 0.62
