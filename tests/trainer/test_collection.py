"""The mined puzzles."""

import random
from collections import Counter
from datetime import date, timedelta

import pytest

from bura_coach.trainer.kinds import Kind
from bura_coach.trainer.puzzles.attempts import prompt_for, solve
from bura_coach.trainer.puzzles.collection import daily, pick, puzzles
from bura_coach.trainer.puzzles.puzzle import Difficulty
from bura_coach.trainer.puzzles.ranking import MARGIN
from bura_coach.trainer.puzzles.themes import theme_of
from bura_rules.moves import Verb
from bura_words.catalogues import read_catalogues
from tools.mining.check import least_margin

pytestmark = pytest.mark.extended

EVERY = list(puzzles().values())


def test_there_are_enough_of_every_kind_and_few_are_easy():
    counts = Counter((each.variant, each.kind) for each in EVERY)
    assert len(EVERY) >= 500
    assert len(counts) == 3 * len(Kind) - 2  # Only three-card has declaring.
    assert min(counts.values()) >= 25
    assert sum(each.difficulty is Difficulty.EASY for each in EVERY) < len(EVERY) / 3


def test_each_has_exactly_one_right_move_among_all_the_legal_ones():
    for puzzle in EVERY:
        view, choices = puzzle.view, puzzle.choices
        assert {each.move for each in choices} == set(view.hand.legal_moves)
        assert min(each.given_away for each in choices[1:]) >= MARGIN
        assert theme_of(view, choices) is puzzle.theme
        solutions = [solve(view, puzzle.kind, choices, each.move) for each in choices]
        assert [each.is_correct for each in solutions] == [True] + [False] * (len(choices) - 1)


def test_every_prompt_and_solution_can_be_said_in_every_language():
    catalogues, roles = read_catalogues(), ("best", "nextBest", "yours")
    for_verbs = {f"puzzles.solution.{role}.{verb.value}" for role in roles for verb in Verb}
    assert for_verbs <= catalogues["en"].keys()
    for puzzle in EVERY:
        view, choices = puzzle.view, puzzle.choices
        texts = [prompt_for(puzzle.kind, view)]
        for choice in choices[:2]:
            texts += solve(view, puzzle.kind, choices, choice.move).explanation
        assert all(text.say(language) for text in texts for language in catalogues)


def test_a_sample_holds_under_a_seed_that_neither_script_uses():
    for puzzle in random.Random(19).sample(EVERY, 20):
        assert least_margin(puzzle, range(100, 101)) >= MARGIN, puzzle.id


def test_no_daily_puzzle_comes_twice_in_a_year():
    year = [daily(date(2027, 1, 1) + timedelta(days)) for days in range(365)]
    assert len({each.id for each in year}) == 365
    assert Difficulty.EASY not in {each.difficulty for each in year}


def test_a_pick_is_near_the_rating_and_repeats_only_when_it_must():
    rng, ids = random.Random(0), [each.id for each in EVERY]
    for rating in (1200, 1700):
        assert all(abs(p.rating - rating) < 100 for p in pick(EVERY, 10, rating, (), (), rng))
    assert pick(EVERY, 1, 1500, ids[1:300], ids[300:], rng) == EVERY[:1]
    assert len(pick(EVERY, 3, 1500, ids, ids, rng)) == 3
