from contextlib import suppress

import pytest

from tests.chaos.checker import Findings
from tests.chaos.failures import kept_on_failure
from tests.chaos.plan import Plan


@pytest.mark.parametrize(
    ("fault", "crash", "words"),
    [("a move" * 999, None, "lost: " + "a move" * 999), (None, "no answer", "no answer")],
    ids=["finding", "crash"],
)
def test_a_failed_run_keeps_its_whole_message_and_logs(tmp_path, capsys, fault, crash, words):
    (run := tmp_path / "run" / "redis-1").mkdir(parents=True)
    (run / "log").write_text("ready")
    findings = Findings()
    with suppress(OSError), kept_on_failure(run.parent, Plan(), findings, tmp_path / "kept"):
        if crash:
            raise OSError(crash)
        findings.faults["lost"].append(fault)
    (kept,) = (tmp_path / "kept").iterdir()
    assert words in (kept / "findings.txt").read_text()
    assert words in capsys.readouterr().err
    assert (kept / "redis-1-log").read_text() == "ready"


def test_a_clean_run_keeps_nothing(tmp_path):
    with kept_on_failure(tmp_path, Plan(), Findings(), tmp_path / "kept"):
        pass
    assert not (tmp_path / "kept").exists()
