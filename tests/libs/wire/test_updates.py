"""A player's function is given the same view at a table as in the arena."""

import pytest

from bura.v1 import game_pb2, table_pb2
from bura_rules.moves import Verb
from bura_rules.record import Origin
from bura_rules.variants import VARIANTS
from bura_rules.view import view_of
from bura_wire.updates import view_from_update
from bura_wire.view_writer import ViewWriter
from tests.support.games import random_positions, random_rules

each_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
each_size = pytest.mark.parametrize("seeds", [6, pytest.param(300, marks=pytest.mark.release)])


def views_to_move_from(variant, seeds):
    for seed in range(seeds):
        rules = random_rules(variant, seed, sukhoi=seed % 4 == 1, raises=seed % 5 != 4)
        for match in random_positions(rules, seed, hands=5):
            yield from (view_of(match, seat) for seat in match.to_act)


def sent(view):
    return game_pb2.View.FromString(ViewWriter().view(view))


@each_size
@each_variant
def test_an_event_gives_exactly_the_rules_view(variant, seeds):
    last_verbs = set()
    for view in views_to_move_from(variant, seeds):
        event = table_pb2.Event(view=sent(view))
        if view.hand.last_move:
            event.move_made.MergeFromString(ViewWriter().last_move(view.hand, Origin.PLAYER))
            last_verbs.add(view.hand.last_move.verb)
        assert view_from_update(table_pb2.Update(event=event)) == view
    assert last_verbs >= {Verb.LEAD, Verb.BEAT, Verb.THROW, Verb.RAISE, Verb.ACCEPT}


@each_size
@each_variant
def test_a_snapshot_lacks_only_what_it_cannot_say_and_makes_up_no_card(variant, seeds):
    for view in views_to_move_from(variant, seeds):
        got = view_from_update(table_pb2.Update(snapshot=table_pb2.Snapshot(view=sent(view))))
        for draw, true in zip(got.hand.draws, view.hand.draws, strict=True):
            assert draw[:2] == true[:2]
            assert draw.cards <= true.cards if draw.seat == view.seat else draw == true
        hand = got.hand._replace(draws=view.hand.draws)
        if (last := view.hand.last_move) and last.verb is Verb.ACCEPT:
            assert hand.last_move == last._replace(seat=last.seat % 2)
            hand = hand._replace(last_move=last)
        assert got._replace(hand=hand) == view
