"""The kernel plays the same game as `bura_rules`."""

import os
from functools import cache

import numpy as np
import pytest

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.features import critic, view
from bura_coach.engine.kernel.features.critic import critic_features
from bura_coach.engine.kernel.features.view import move_features, view_features
from bura_coach.engine.kernel.greedy import greedy_move
from bura_coach.engine.kernel.jit import entry
from bura_coach.engine.kernel.playouts import (
    WAIT,
    evaluate_view,
    greedy_choice,
    try_with_greedy,
    try_with_networks,
)
from bura_coach.engine.kernel.scratch import MOST_FEATURES
from bura_coach.engine.knowledge.encoding import opening_state, with_hidden_cards
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.knowledge.suits import SuitOrder
from bura_coach.engine.networks import model
from bura_rules.variants import FIVE_CARD, VARIANTS
from bura_rules.view import view_of
from tests.support.games import random_positions, random_rules

pytestmark = pytest.mark.kernel

RESULTS = {0: s.SIDE_0_WON, None: s.DRAWN, 1: s.SIDE_1_WON}
CARD_FIELDS = {
    s.SHOWN,
    s.WINNING,
    s.ON_TABLE,
    *range(s.LAID, s.LAID + 4),
    *range(s.LAST_PLAY, s.STOCK),
}
each_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))


@entry
def play(state, move):
    s.play(state, move)


@entry
def legal_moves(state):
    moves = np.zeros(s.MOST_MOVES + 1, np.int64)
    return moves[: s.legal_moves(state, moves)]


@pytest.mark.skipif("NUMBA_BOUNDSCHECK" not in os.environ, reason="bounds checks are off")
def test_a_write_past_the_state_is_noticed():
    with pytest.raises(IndexError):
        play(np.zeros(s.HAND, np.int64), s.LEAD)


def kernel_games(variant, seeds):
    """Each position of some random hands, in the rules and in the kernel."""
    before = None
    for seed in seeds:
        rules = random_rules(variant, seed, raises=False)
        for match in random_positions(rules, seed, hands=1):
            hand, suits = match.hand, SuitOrder.as_written(match.hand.trump_card.suit)
            if hand.last_move is None:
                opening = opening_state(rules, hand.trump_card, hand.turn)
                state = with_hidden_cards(opening, hand, suits)
            else:
                play(state, suits.number_of(hand.last_move, before))
            before = hand.held[hand.turn]
            yield match, state.copy()


def info_set_of(match, seat):
    return InfoSet(view_of(match, seat), model.load(), np.random.default_rng(0))


@each_variant
def test_moves_hands_and_results_are_those_of_the_rules(variant):
    for match, state in kernel_games(variant, range(300)):
        hand = match.hand
        if hand.outcome:
            assert state[s.RESULT] == RESULTS[hand.outcome.winner]
            continue
        seen, suits = view_of(match, hand.turn).hand, SuitOrder.as_written(hand.trump_card.suit)
        assert (state[s.RESULT], state[s.TURN], state[s.STOCK_SIZE]) == (
            s.PLAYING,
            hand.turn,
            len(hand.stock),
        )
        assert sorted(legal_moves(state)) == sorted(
            suits.number_of(move, seen.cards) for move in seen.legal_moves
        )
        assert greedy_choice(state) in legal_moves(state)
        held = [suits.bits_of(cards) for cards in hand.held]
        assert list(state[s.HAND : s.HAND + variant.seats]) == held


@each_variant
def test_sampled_deals_agree_with_all_that_the_seat_knows(variant):
    for match, played in kernel_games(variant, range(25)):
        for seat in range(2) if match.to_act else ():
            info_set = info_set_of(match, seat)
            true = info_set.true_state(match.hand)
            as_written = SuitOrder.as_written(match.hand.trump_card.suit)
            for field, (ours, theirs) in enumerate(zip(true[: s.STOCK], played, strict=False)):
                if field in CARD_FIELDS:
                    assert ours >> s.VERB_SHIFT == theirs >> s.VERB_SHIFT
                    assert info_set.suits.cards_of(ours) == as_written.cards_of(theirs)
                else:
                    assert ours == theirs
            deals, weights, _ = info_set.sample_deals(8, memory=3)
            assert (weights > 0).all()
            for deal in deals:
                assert list(deal[: s.HAND]) == list(true[: s.HAND])
                assert (deal[s.HAND + seat], deal[s.FACE_DOWN + seat]) == (
                    true[s.HAND + seat],
                    true[s.FACE_DOWN + seat],
                )
                places = slice(s.HAND, s.STOCK + true[s.STOCK_SIZE])
                assert [int(c).bit_count() for c in deal[places]] == [
                    int(c).bit_count() for c in true[places]
                ]
                assert deal[places].sum() == true[places].sum()
                if (holder := true[s.TRUMP_DRAWN_BY]) >= 0:
                    with_holder = (
                        deal[s.HAND + holder] | deal[s.FACE_DOWN + holder % 2] | deal[s.SHOWN]
                    )
                    assert with_holder & true[s.TRUMP_CARD]


@each_variant
def test_in_playouts_a_seat_acts_on_its_own_view_only(variant):
    for match, _ in kernel_games(variant, range(25)):
        if match.to_act:
            info_set = info_set_of(match, match.hand.turn)
            scratch, true = info_set.scratch, info_set.true_state(match.hand)
            priors = []
            for deal in (true, *info_set.sample_deals(3, memory=0)[0]):
                found, *rest = evaluate_view(info_set.model.networks, deal, info_set.seat, scratch)
                priors.append((*rest, *scratch.probabilities[:found], greedy_choice(deal)))
            assert len(set(priors)) == 1


@entry
def rows_used(state):
    features, seat = np.zeros(MOST_FEATURES, np.int64), state[s.TURN]
    shared, view_rows = view_features(features, state, seat)
    moved = move_features(features, shared, state, seat, greedy_move(state) & s.CARDS_MASK)
    return view_rows, moved[1], critic_features(features, state)[1]


@each_variant
def test_the_features_fit_their_networks(variant):
    _, state = next(kernel_games(variant, [0]))
    assert np.less_equal(rows_used(state), (view.FIRST_MOVE_ROW, view.ROWS, critic.ROWS)).all()


@each_variant
def test_the_bounds_on_a_pile_hold(variant):
    for match, _ in kernel_games(variant, range(25)):
        if match.to_act:
            prior = info_set_of(match, 0).prior
            assert prior.least_points <= match.hand.points[0] <= prior.most_points


def test_fast_greedy_playouts_end_as_move_by_move_ones_do():
    for match, state in kernel_games(FIVE_CARD, range(60)):
        if match.to_act:
            scratch, deals = info_set_of(match, 0).scratch, state[None].copy()
            share = try_with_greedy(deals, np.array([WAIT]), scratch)[0]
            shuffled = deals[0]
            while shuffled[s.RESULT] == s.PLAYING:
                play(shuffled, greedy_choice(shuffled))
            assert share == shuffled[s.RESULT] / 2


@cache
def best_result(hand):
    if hand.outcome:
        return RESULTS[hand.outcome.winner]
    results = [
        best_result(hand.play(move)._replace(tricks=(), last_move=None))
        for move in hand.legal_moves()
    ]
    return min(results) if hand.turn else max(results)


def test_the_endgame_solver_agrees_with_trying_everything():
    solved = set()
    for match, state in kernel_games(FIVE_CARD, range(60)):
        is_open = match.to_act and not match.hand.stock and not match.rules.hides_throws
        if is_open and sum(map(len, match.hand.held)) <= 9:
            info_set = info_set_of(match, 0)
            found = try_with_networks(
                info_set.model.networks, state[None], np.array([WAIT]), 0, info_set.scratch
            )
            assert found[0, 0, 0] * 2 == best_result(match.hand)
            solved.add(best_result(match.hand))
    assert solved >= {s.SIDE_0_WON, s.SIDE_1_WON}
