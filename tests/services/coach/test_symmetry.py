"""Views and moves that are the same but for a name get the same answers."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from bura_coach.engine.advising.advice import advise
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import STYLES, budget_for, choose_move
from bura_rules.cards import Cards, Suit
from bura_rules.levels import Level
from bura_rules.variants import VARIANTS
from bura_rules.view import view_of
from tests.support.games import renamed_matches, written

pytestmark = pytest.mark.kernel

each_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))


def info_set_of(match, seat=None, seed=None):
    rng = None if seed is None else np.random.default_rng(seed)
    return InfoSet(view_of(match, match.to_act[0] if seat is None else seat), model.load(), rng)


@each_variant
def test_renaming_suits_changes_no_figure(variant):
    for seed in range(50):
        match, twin, renamed = renamed_matches(variant, seed)
        for seat in {match.to_act[0], seed % variant.seats}:
            ours, theirs = (advise(info_set_of(each, seat)) for each in (match, twin))
            assert ours._replace(moves=[]) == theirs._replace(moves=[])
            assert {renamed(each.move): each.estimate for each in ours.moves} == {
                each.move: each.estimate for each in theirs.moves
            }


@each_variant
@pytest.mark.parametrize("level", Level)
def test_renaming_suits_changes_no_computers_move(variant, level):
    for seed in range(15):
        match, twin, renamed = renamed_matches(variant, seed)
        ours, theirs = (info_set_of(each, seed=seed) for each in (match, twin))
        chosen = renamed(choose_move(ours, STYLES[level])), choose_move(theirs, STYLES[level])
        twins = {move: theirs.twins[number] for number, move in theirs.plays.items()}
        assert len({twins.get(move, move) for move in chosen}) == 1


def test_a_computer_picks_evenly_among_equal_moves():
    match = written("three-card", ["JS JH JD", "AS KS QH"], "JC", raises=False)
    style = STYLES[Level.STRONG]._replace(searches=False)
    chosen = Counter(choose_move(info_set_of(match, seed=seed), style) for seed in range(300))
    assert len(chosen) == 3
    assert min(chosen.values()) > 70


def are_twins_by_touching(first, second, hand):
    """By the definition: swapping cards that differ, in order, crosses no card still to be met."""
    gone = Cards().union(*(p.cards for trick in (*hand.tricks, hand.trick) for p in trick.plays))
    ours, theirs = sorted(first.cards), sorted(second.cards)
    return (first.verb, len(ours)) == (second.verb, len(theirs)) and all(
        a == b
        or (
            (a.suit, a.points, b.points) == (b.suit, 0, 0)
            and set(range(min(a, b), max(a, b))) <= gone | hand.cards
        )
        for a, b in zip(ours, theirs, strict=True)
    )


@each_variant
def test_moves_are_merged_just_when_they_are_equal(variant):
    merged = 0
    for seed in range(300):
        info_set = info_set_of(renamed_matches(variant, seed)[0])
        hand, twins = info_set.hand, info_set.twins
        seen = [hand.cards, *(p.cards for trick in (*hand.tricks, hand.trick) for p in trick.plays)]
        looks = [
            tuple(Cards(card.rank for card in cards if card.suit is suit) for cards in seen)
            for suit in Suit
            if suit is not hand.trump_card.suit and any(card.suit is suit for card in hand.cards)
        ]
        for (a, first), (b, second) in combinations(info_set.plays.items(), 2):
            if are_twins_by_touching(first, second, hand):
                assert twins[a] == twins[b]
                merged += 1
            elif len(set(looks)) == len(looks):
                assert twins[a] != twins[b]
    assert merged


def test_equal_moves_get_the_same_figures_together_or_apart():
    match = written("five-card", ["6H 7H AS KD 9C", "8H 9H 8D 9D JD"], "6C")
    numbers = {str(move): number for number, move in info_set_of(match).plays.items()}
    six, seven, ace = (numbers[f"0 lead {card}"] for card in ("6H", "7H", "AS"))

    def figures(move, only):
        info_set = info_set_of(match)
        found = evaluate(info_set, budget_for(info_set), only=only)
        return found.moves[move], found.gaps[move]

    assert figures(six, None) == figures(seven, None)
    assert figures(six, [ace, six]) == figures(seven, [seven, ace])
