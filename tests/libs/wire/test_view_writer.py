"""The spliced writer against the plain builder, through seeded random matches."""

import random

import pytest

from bura.v1 import game_pb2, table_pb2
from bura_rules.deal import Deal
from bura_rules.house import House
from bura_rules.match import Match, Stop, StopReason
from bura_rules.moves import Move, Verb
from bura_rules.record import Origin
from bura_rules.variants import VARIANTS, Rules
from bura_rules.view import Viewer, view_of
from bura_wire.view_writer import ViewWriter
from bura_wire.views import view_to_proto
from tests.support.games import random_deal, random_move, random_positions, random_rules

SEEDS = range(3)
TABLE_FIELDS = {"position", "time_left"}

each_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


def check_writer(variant, matches):
    """As a stream does, it keeps one viewer and one writer for a seat. Returns the fields set."""
    fields = set()
    for seat in [*range(variant.seats), None]:
        viewer, writer = Viewer(seat), ViewWriter()
        for match in matches:
            expected = view_to_proto(view_of(match, seat))
            view = viewer.view_of(match)
            assert game_pb2.View.FromString(writer.view(view)) == expected
            if view.hand and view.hand.last_move:
                made = table_pb2.MoveMade.FromString(writer.last_move(view.hand, Origin.PLAYER))
                if made.HasField("finished_trick"):
                    assert made.finished_trick == expected.tricks[-1]
            fields |= {field.name for field, _ in expected.ListFields()}
    return fields


def with_rollbacks(rules, rng):
    """A match that now and then loses its latest moves or deals, and goes on differently."""
    log = [Match(rules)]
    while not (match := log[-1]).is_over:
        if rng.random() < 0.05:
            del log[max(1, len(log) - rng.randint(1, 16)) :]
        elif match.to_act:
            log.append(match.play(random_move(match, rng)))
        else:
            log.append(match.deal(random_deal(match, rng)))
        yield log[-1]


@each_variant
def test_it_writes_every_view_of_whole_matches(variant):
    fields = set()
    for seed in SEEDS:
        rules = Rules(variant, target=11 if seed == 0 else 7, sukhoi=seed == 0)
        fields |= check_writer(variant, [Match(rules), *random_positions(rules, seed)])
    crawford = Rules(variant, target=2, house=House(crawford=True))
    for seed in range(3):
        for rules in (crawford, random_rules(variant, seed + 1)):
            fields |= check_writer(variant, list(random_positions(rules, seed, hands=3)))
    sorted_deck = Deal.from_deck(variant, 0, sorted(variant.deck))
    molodka = Match(Rules(variant, house=House(molodka=True))).deal(sorted_deck)
    fields |= check_writer(variant, [molodka, molodka.play(Move(0, Verb.BURA))])
    assert fields == set(game_pb2.View.DESCRIPTOR.fields_by_name) - TABLE_FIELDS


@each_variant
def test_it_follows_a_rollback_onto_another_history(variant):
    check_writer(variant, list(with_rollbacks(Rules(variant, target=7), random.Random(1))))


@each_variant
def test_it_may_skip_to_any_view(variant):
    """A seat's writer outlives its streams, and the next one may resume from anywhere."""
    matches = list(random_positions(Rules(variant), seed=4, hands=3))
    random.Random(4).shuffle(matches)
    check_writer(variant, matches)


@pytest.mark.parametrize("reason", StopReason)
def test_it_writes_a_stopped_match(reason):
    rules = Rules(VARIANTS["five-card"])
    seat = None if reason in (StopReason.ABORTED, StopReason.CANCELLED) else 1
    matches = [Match(rules), *random_positions(rules, seed=5, hands=1)][:8]
    fields = check_writer(rules.variant, [match.stopped(Stop(reason, seat)) for match in matches])
    assert "match_result" in fields
