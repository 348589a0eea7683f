"""The bot authors' page is complete, and its example plays."""

import json
import re

import pytest

from bura_rules.view import HandView, View
from tests.cli.in_process import bura_in_this_process
from tests.support.manual import blocks, page
from tests.support.processes import bura


@pytest.mark.parametrize("variant", ["three-card", "two-vs-two"])
def test_the_arenas_example_plays_whole_matches(tmp_path, variant):
    (tmp_path / "mine.py").write_text(blocks("building/bots.md", "python")[0])
    terms = ("--variant", variant, "--matches", "--deals", 5, "--jobs", 1, "--json")
    result = bura("arena", "mine:choose", "easy", *terms, cwd=tmp_path)
    assert (result.returncode, json.loads(result.stdout)["deals"]) == (0, 5), result.stderr


def test_the_flags_and_variables_that_it_names_are_the_commands():
    named = set(re.findall(r"--[a-z][a-z-]+|BURA_\w+", page("building/bots.md")))
    shown = set(re.findall(r"[\w-]+", bura_in_this_process("bot", "--help").stdout))
    assert set() < named <= shown


def test_every_field_of_a_view_is_described():
    fields = [*set(View._fields) - {"hand"}, *(f"hand.{name}" for name in HandView._fields)]
    assert [name for name in fields if f"`{name}`" not in page("building/bots.md")] == []
