"""The last release's coach in a process of its own, as a player for the arena."""

import json
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

from bura_rules.view import View
from bura_wire.views import view_to_proto
from tests.support.source_trees import last_release

_ANSWERING = Path(__file__).parents[2] / "tests" / "compatibility" / "releases" / "coach.py"


@cache
def _coach() -> subprocess.Popen[str]:
    """It ends with this process, when its input closes."""
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [*last_release().python, _ANSWERING], stdin=pipe, stdout=pipe, text=True
    )


def ask(question: str, view: View) -> Any:
    coach = _coach()
    assert coach.stdout
    print(question, view_to_proto(view).SerializeToString().hex(), file=coach.stdin, flush=True)
    return json.loads(coach.stdout.readline())


def play(view: View) -> Any:
    """Its `strong`."""
    return ask("move", view)
