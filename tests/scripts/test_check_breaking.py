"""The baselines that `make breaking` compares the API with."""

import shutil

import pytest

from scripts import check_breaking
from tests.support.processes import ROOT


def check_with(tmp_path, file, before, after):
    shutil.copytree(ROOT / "proto", tmp_path, dirs_exist_ok=True)
    text = (tmp_path / file).read_text()
    assert before in text
    (tmp_path / file).write_text(text.replace(before, after))
    check_breaking.main(tmp_path)


@pytest.mark.parametrize(
    ("file", "before", "after", "words"),
    [
        ("table.proto", "rpc Resign(", "rpc GiveUp(", '0.1.0: .*"Resign"'),
        ("matchmaker.proto", "  bool rated", "  optional bool rated", '"rated".*cardinality'),
    ],
)
def test_a_public_break_is_caught(tmp_path, file, before, after, words):
    with pytest.raises(SystemExit, match=words):
        check_with(tmp_path, f"bura/v1/{file}", before, after)


def test_an_internal_call_may_change(tmp_path):
    check_with(tmp_path, "bura/internal/v1/hosting.proto", "rpc PlanFork(", "rpc Plan(")
    assert not check_breaking.breaks(tmp_path, tmp_path / "baselines" / "0.1.0.binpb")
