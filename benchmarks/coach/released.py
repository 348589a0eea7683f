"""The last release's coach, in a process of its own."""

import json
import subprocess
from functools import cache
from typing import NamedTuple

from bura_rules.view import View
from bura_wire.views import view_to_proto
from tests.support.processes import ROOT
from tests.support.source_trees import last_release


class Answer(NamedTuple):
    text: str
    cpu_seconds: float


@cache
def _coach() -> subprocess.Popen[str]:
    """It ends with this process, when its input closes."""
    command = [*last_release().python, "-P", ROOT / "tests" / "support" / "released_coach.py"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _ask(question: str, subject: bytes) -> Answer:
    coach = _coach()
    assert coach.stdout
    print(question, subject.hex(), file=coach.stdin, flush=True)
    return Answer(*json.loads(coach.stdout.readline()))


def seconds_to_advise(view: View) -> float:
    return _ask("advice", view_to_proto(view).SerializeToString()).cpu_seconds


def seconds_to_review(record_json: str) -> float:
    return _ask("review", record_json.encode()).cpu_seconds


def strong(view: View) -> str:
    """A player for the arena."""
    return _ask("move", view_to_proto(view).SerializeToString()).text


def ratio_of(ours: list[float], theirs: list[float]) -> str:
    """Of the sums of paired samples, with a 95% interval."""
    ratio = sum(ours) / sum(theirs)
    scatter = sum((a - ratio * b) ** 2 for a, b in zip(ours, theirs, strict=True)) ** 0.5
    return f"{ratio:.1%} ± {1.96 * scatter / sum(theirs):.1%} of the last release's"
