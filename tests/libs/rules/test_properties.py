"""Checks that hold in every position of every variant, under any mix of house rules."""

import random
from itertools import combinations, permutations

from hypothesis import assume, given
from hypothesis import strategies as st

from bura_rules.cards import ALL_CARDS, DECK_POINTS, Suit, covers, points_of
from bura_rules.errors import IllegalMove
from bura_rules.hand import HandEnd
from bura_rules.moves import VERBS_NAMING_CARDS, Move, Verb
from bura_rules.plain_moves import safest_move, simple_move
from bura_rules.sketch import Sketch
from bura_rules.variants import VARIANTS
from bura_rules.view import view_of
from tests.support.games import (
    random_positions,
    random_rules,
    twin_matches,
)

seeds = st.integers(0, 2**32)
all_rules = st.builds(
    random_rules, st.sampled_from(list(VARIANTS.values())), seeds, sukhoi=st.booleans()
)


@given(all_rules, seeds)
def test_no_card_is_lost_or_doubled(rules, seed):
    for match in random_positions(rules, seed, hands=3):
        hand = match.hand
        laid = [play.cards for trick in (*hand.tricks, hand.trick) for play in trick.plays]
        everywhere = [card for place in (*hand.held, hand.stock, *laid) for card in place]
        assert sorted(everywhere) == sorted(rules.deck)


@given(all_rules, seeds)
def test_points_total_120(rules, seed):
    for match in random_positions(rules, seed, hands=3):
        hand = match.hand
        in_play = sum(map(points_of, (*hand.held, hand.stock, hand.trick.cards)))
        assert sum(hand.points) + in_play == DECK_POINTS
        assert hand.points == (points_of(hand.pile(0)), points_of(hand.pile(1)))
        if hand.outcome and hand.outcome.end in (HandEnd.POINTS, HandEnd.DRAW):
            assert in_play == 0


@given(all_rules, seeds)
def test_every_match_ends(rules, seed):
    for count, match in enumerate(random_positions(rules, seed)):
        assert count < 200 * max(rules.target, 10)
        assert bool(match.legal_moves()) == (match.hand.outcome is None)
    best, worst = match.score[match.winner], match.score[1 - match.winner]
    assert best >= rules.target or (rules.sukhoi and best >= 7 and worst == 0)


@given(all_rules, seeds)
def test_exactly_the_listed_moves_are_accepted(rules, seed):
    for match in list(random_positions(rules, seed, hands=1))[::3]:
        accepted = []
        for seat, held in enumerate(match.hand.held):
            sets = [frozenset(c) for size in range(len(held) + 1) for c in combinations(held, size)]
            for verb in Verb:
                for cards in sets if verb in VERBS_NAMING_CARDS else [frozenset()]:
                    try:
                        match.play(Move(seat, verb, cards))
                    except IllegalMove:
                        continue
                    accepted.append(str(Move(seat, verb, cards)))
        assert sorted(accepted) == sorted(map(str, match.legal_moves()))


@given(st.integers(1, 5), st.sampled_from(Suit), seeds)
def test_covering_is_pairing_off(size, trump, seed):
    rng = random.Random(seed)
    for _ in range(40):
        drawn = rng.sample(ALL_CARDS[: rng.choice([18, 27, 36])], 2 * size)
        ours, theirs = drawn[:size], drawn[size:]
        assert covers(frozenset(ours), frozenset(theirs), trump) == any(
            all(card.beats(other, trump) for card, other in zip(order, theirs, strict=True))
            for order in permutations(ours)
        )


@given(all_rules, seeds)
def test_plain_moves_are_legal_and_the_safest_takes_no_risk(rules, seed):
    for match in random_positions(rules, seed, hands=2):
        for seat in match.to_act:
            hand = view_of(match, seat).hand
            assert simple_move(hand) in hand.legal_moves
            assert safest_move(hand) in hand.legal_moves
            assert safest_move(hand).verb not in (Verb.RAISE, Verb.DECLARE, Verb.ACCEPT)


@given(all_rules, seeds)
def test_every_real_view_follows_from_its_sketch(rules, seed):
    for match in random_positions(rules, seed, hands=2):
        for seat in match.to_act:
            view = view_of(match, seat)
            hand = view.hand
            told = Sketch(
                rules,
                seat,
                view.score,
                hand.cards,
                hand.trump_card,
                match.hand.deal.leader,
                tuple(trick.plays for trick in (*hand.tricks, hand.trick)),
                hand.calls,
                hand.stakes.unanswered,
                view.crawford_played,
            ).completed()
            latest = {"last_move": None, "draws": ()}
            assert told.hand._replace(**latest) == hand._replace(**latest)


@given(all_rules, seeds, st.integers(0, 40), st.sampled_from([0, 1, None]))
def test_a_view_does_not_change_when_hidden_cards_are_swapped(rules, seed, length, seat):
    match, twin = twin_matches(rules, seed, length, seat)
    assume(twin)
    assert view_of(twin, seat) == view_of(match, seat)
