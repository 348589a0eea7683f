"""The mined puzzles."""

import random
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import pytest

from bura_coach.trainer.api.puzzle_messages import solution_message
from bura_coach.trainer.kinds import Kind
from bura_coach.trainer.puzzles.attempts import prompt_for, solve
from bura_coach.trainer.puzzles.collection import daily, every_puzzle, pick, puzzles
from bura_coach.trainer.puzzles.puzzle import Difficulty
from bura_coach.trainer.puzzles.ranking import MARGIN
from bura_coach.trainer.puzzles.themes import Theme, theme_of
from bura_words.catalogues import read_catalogues
from tools.mining.check import least_margin

pytestmark = pytest.mark.extended

EVERY = list(puzzles().values())
LANGUAGES = list(read_catalogues())


def test_there_are_enough_of_every_kind_and_few_are_easy():
    counts = Counter((each.variant, each.kind) for each in EVERY)
    assert len(EVERY) >= 500
    assert len(counts) == 3 * len(Kind) - 2  # Only three-card has declaring.
    assert min(counts.values()) >= 25
    assert sum(each.difficulty is Difficulty.EASY for each in EVERY) < len(EVERY) / 3


def test_each_has_exactly_one_right_move_and_is_told_why_in_words_of_its_own():
    endings = []
    for puzzle in EVERY:
        ranking = puzzle.ranking()
        assert {each.move for each in ranking.choices} == set(puzzle.view.hand.legal_moves)
        assert (ranking.best, ranking.margin >= MARGIN) == (puzzle.answer, True), puzzle.id
        assert theme_of(puzzle.view, ranking.choices) is puzzle.theme
        solution = solve(ranking, puzzle.kind, rival := ranking.choices[1].move)
        assert not solution.is_correct
        assert (solution.comparison.better, solution.comparison.worse) == (puzzle.answer, rival)
        said = [solution_message(solution, puzzle.theme, tag).explanation for tag in LANGUAGES]
        assert all([*said, *(prompt_for(puzzle.kind, puzzle.view).say(t) for t in LANGUAGES)])
        endings += said[:1] * (puzzle.theme is Theme.ENDGAME)
    assert len(set(endings)) > 0.9 * len(endings) > 0


def test_every_puzzle_of_the_last_release_is_still_found():
    released = Path(__file__).with_name("released_puzzle_ids.txt").read_text().split()
    assert len(released) == 574
    assert all(every_puzzle()[puzzle_id].view.hand.legal_moves for puzzle_id in released)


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
