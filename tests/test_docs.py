"""The docs name everything that they claim to, and their examples are true."""

import json
import re
import shlex

import pytest

from bura_rules.errors import Flaw
from bura_rules.fair_deal import Seeds
from bura_rules.replay import replay
from bura_rules.variants import VARIANTS
from bura_rules.view import HandView, View
from bura_serving.refusals import Reason
from tests.support.processes import ROOT, bura

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def page(name):
    return (ROOT / "docs" / name).read_text()


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.S)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = path.parent / file if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_every_reason_is_listed():
    assert [reason.name for reason in Reason if f"`{reason.name}`" not in page("api.md")] == []


def test_every_setting_is_listed():
    commands = ("up", "serve table", "serve matchmaker", "play", "loadtest", "admin tables")
    helps = "".join(bura(*command.split(), "--help").stdout for command in commands)
    listed = set(re.findall(r"BURA_\w+", page("settings.md") + page("gateway.md")))
    assert listed - {"BURA_REDIS_SERVER"} == set(re.findall(r"BURA_\w+", helps))


def test_the_record_replays_as_shown():
    record, printed = map(json.loads, blocks("records.md", "json"))
    assert replay(record).as_json() == printed


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_the_derivation_gives_our_deals(variant):
    exec(blocks("fair-deals.md", "python")[0], example := {})
    seeds = Seeds(bytes(range(32)), (b"\x01\xfe", b"", b"", b"x")[: variant.seats])
    ranks = ["A", "10", "K", "Q", "J", "9", "8", "7", "6"][: len(variant.deck) // 4]
    hands, stock, leader = example["deal"](*seeds, 3, ranks, variant.seats, variant.hand_size)
    ours = seeds.deal(variant, 3, None)
    assert list(map(set, hands)) == [set(map(repr, hand)) for hand in ours.hands]
    assert (stock, leader) == (list(map(repr, ours.stock)), ours.leader)


@pytest.mark.parametrize("variant", ["three-card", "two-vs-two"])
def test_the_arenas_example_plays_whole_matches(tmp_path, variant):
    (tmp_path / "mine.py").write_text(blocks("coach.md", "python")[0])
    terms = ("--variant", variant, "--matches", "--deals", 5, "--jobs", 1, "--json")
    result = bura("arena", "mine:choose", "easy", *terms, cwd=tmp_path)
    assert (result.returncode, json.loads(result.stdout)["deals"]) == (0, 5), result.stderr


def test_every_field_of_a_view_is_described():
    fields = [*set(View._fields) - {"hand"}, *(f"hand.{name}" for name in HandView._fields)]
    assert [name for name in fields if f"`{name}`" not in page("coach.md")] == []


def test_every_flaw_of_a_position_is_listed():
    assert [flaw.name for flaw in Flaw if f"`{flaw.name}`" not in page("coach.md")] == []


def test_the_coachs_commands_run(tmp_path):
    for line in blocks("coach.md", "sh")[0].splitlines():
        result = bura(*shlex.split(line)[1:], cwd=tmp_path)
        assert (result.returncode, bool(result.stdout)) == (0, True), result.stderr
