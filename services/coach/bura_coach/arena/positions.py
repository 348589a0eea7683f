"""Positions from play, for measuring the coach. None is chosen by what happens later."""

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from bura_coach.arena.players import player_named
from bura_rules.fair_deal import Seeds
from bura_rules.match import Match
from bura_rules.moves import Move, Verb
from bura_rules.variants import Rules, side_of
from bura_rules.view import View, view_of

MIXED_LEVELS = ("easy", "normal", "policy@mixed")
"""The last stands in for `strong`, at a twentieth of its cost."""


class PlayedHand(NamedTuple):
    turns: list[tuple[Match, Move]]
    """Up to any fold."""
    share: float
    """Side 0's, with the hand played out even if it was folded."""


def played_hand(
    rules: Rules, seed: int, number: int, levels: tuple[str, ...] = MIXED_LEVELS
) -> PlayedHand:
    """At a random score, between two sides of random levels."""
    rng = np.random.default_rng([seed, number])
    sides = [player_named(levels[index]) for index in rng.integers(len(levels), size=2)]
    ours, theirs = rng.integers(min(rules.target, 7 if rules.sukhoi else 99), size=2).tolist()
    deal = Seeds(f"positions {seed} {number}".encode(), ()).deal(rules.amended_variant, 1, None)
    match, turns, is_folded = Match(rules, (ours, theirs)).deal(deal), [], False
    while match.to_act:
        seat = match.to_act[0]
        move = sides[side_of(seat)](view_of(match, seat), rng)
        assert isinstance(move, Move)
        turns += [] if is_folded else [(match, move)]
        is_folded |= move.verb is Verb.FOLD
        match = match.play(Move(seat, Verb.ACCEPT) if move.verb is Verb.FOLD else move)
    assert match.hand is not None
    assert match.hand.outcome is not None
    return PlayedHand(turns, {0: 1, None: 0.5, 1: 0}[match.hand.outcome.winner])


def positions(rules: Rules, seed: int, how_many: int, share: float = 0.25) -> Iterator[View]:
    """Views of the seat to act."""
    rng = np.random.default_rng(seed)
    turns = (turn for number in count() for turn in played_hand(rules, seed, number).turns)
    views = (view_of(match, move.seat) for match, move in turns if rng.random() < share)
    return islice(views, how_many)
