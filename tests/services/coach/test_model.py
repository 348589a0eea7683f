"""Model files."""

import shlex
import subprocess
import sys

import numpy as np
import pytest

from bura_coach.convert_model import read_format_1
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_rules.view import view_of
from tests.support.games import written
from tests.support.processes import ROOT, bura

RELEASED = ROOT / "tools" / "training" / "model-0.1.0.npz"

# As version 0.1.0 computed them: the likeliest move, its probability, and the seat's chance.
POSITIONS = [
    ("three-card", ["AS KS QH", "10S JD QC"], ["0 lead KS"], ("1 beat 10S", 1.0, 0.4956)),
    ("five-card", ["KS 6H 7H AD 7C", "AS 9H 8D 9D JD"], [], ("0 lead 7H 6H", 0.969, 0.4272)),
    (
        "two-vs-two",
        ["KS 6H 7H AD 7C", "AS 9H 8D 9D JD", "6S 7S 8S 6D 7D", "9S JS QS 8H JH"],
        ["0 lead 6H 7H"],
        ("1 throw AS 9H", 0.6042, 0.4072),
    ),
]


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    """By the very command that the arena names, when it is given the old file."""
    folder = tmp_path_factory.mktemp("models")
    (folder / "my model.npz").write_bytes(RELEASED.read_bytes())
    refusal = bura("arena", "policy=my model.npz", "greedy", cwd=folder)
    assert refusal.returncode == 1
    command = shlex.split(refusal.stderr.partition("Convert it with: ")[2])
    subprocess.run(command, cwd=folder, check=True)
    return folder / command[-1]


def test_converting_rounds_no_weight(converted):
    np.testing.assert_equal(model.read(converted), read_format_1(RELEASED))


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (model.SHIPPED, "new.npz", "needs no converting"),
        ("other.npz", "new.npz", "not a model file"),
        (RELEASED, "other.npz", "not exist yet"),
    ],
    ids=["today's", "no model", "in the way"],
)
def test_the_converter_writes_nothing_when_it_should_not(tmp_path, old, new, told):
    np.savez(tmp_path / "other.npz", other=np.zeros(1))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    command = [sys.executable, "-m", "bura_coach.convert_model", old, new]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode
    assert told in result.stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize(("variant", "hands", "moves", "released"), POSITIONS)
def test_a_converted_model_computes_what_it_did(converted, variant, hands, moves, released):
    match = written(variant, hands, "JC", *moves)
    info_set = InfoSet(view_of(match, match.to_act[0]), model.load(converted))
    prior = info_set.prior
    found = str(info_set.plays[prior.likeliest]), prior.policy[prior.likeliest], prior.win_chance
    assert found == pytest.approx(released, abs=1e-3)


def test_the_shipped_model_is_under_10_megabytes():
    assert model.SHIPPED.stat().st_size < 10_000_000


def test_a_model_reads_back_as_it_was_written(tmp_path):
    shipped = model.read(model.SHIPPED)
    model.write(shipped, tmp_path / "copy.npz")
    np.testing.assert_equal(model.read(tmp_path / "copy.npz"), shipped)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"format": 3}, "later release"),
        ({"five-card/moves/first": np.zeros((10, 128))}, "moves network has the wrong shape"),
    ],
)
def test_a_model_that_the_kernel_would_misread_is_refused(tmp_path, change, told):
    np.savez(tmp_path / "bad.npz", **dict(np.load(model.SHIPPED)) | change)
    with pytest.raises(ValueError, match=told):
        model.read(tmp_path / "bad.npz")
