"""The client builders' pages are complete, and their examples are true."""

import json
import re

import pytest

from bura_client import Client
from bura_rules.fair_deal import Seeds
from bura_rules.replay import replay
from bura_rules.variants import VARIANTS
from bura_serving.refusals import Reason
from tests.support.manual import blocks, page


def test_every_reason_is_listed():
    assert [
        reason.name for reason in Reason if f"`{reason.name}`" not in page("building/api.md")
    ] == []


def test_the_client_has_the_methods_that_the_guide_lists():
    rows = re.findall(r"(?m)^\|.*", page("building/writing-a-client.md"))
    named = re.findall(r"(\w+)\([^`]*`", "\n".join(re.sub(r"\]\(.*?\)", "", row) for row in rows))
    assert "find_match" in named
    assert [name for name in named if not hasattr(Client, name)] == []


def test_the_record_replays_as_shown():
    record, printed = map(json.loads, blocks("building/records.md", "json"))
    assert replay(record).as_json() == printed


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_the_derivation_gives_our_deals(variant):
    exec(blocks("building/records.md", "python")[0], example := {})
    seeds = Seeds(bytes(range(32)), (b"\x01\xfe", b"", b"", b"x")[: variant.seats])
    ranks = ["A", "10", "K", "Q", "J", "9", "8", "7", "6"][: len(variant.deck) // 4]
    hands, stock, leader = example["deal"](*seeds, 3, ranks, variant.seats, variant.hand_size)
    ours = seeds.deal(variant, 3, None)
    assert list(map(set, hands)) == [set(map(repr, hand)) for hand in ours.hands]
    assert (stock, leader) == (list(map(repr, ours.stock)), ours.leader)
