"""How much a match counts. No server."""

import math

import pytest

from benchmarks import ratings
from bura_players.ratings.model import Opponents, Standing, after_match, length_weight
from bura_rules.variants import RATED_TARGETS

SETTLED = Standing(50, 25, 50, mu=30, sigma=2)


def test_an_upset_moves_ratings_more_than_the_expected_result():
    weak, strong = SETTLED._replace(mu=20), SETTLED
    upset, _ = after_match([weak, strong], "ab", 0, is_rated=True)
    _, expected = after_match([weak, strong], "ab", 1, is_rated=True)
    assert upset.rating - weak.rating > expected.rating - strong.rating > 0


@pytest.mark.parametrize(
    ("opponents", "is_provisional"),
    [("abcdeabcd", True), ("abcdabcdabcd", True), ("abcdeaaaaa", False)],
)
def test_a_rating_settles_after_ten_matches_against_five(opponents, is_provisional):
    site = ratings.Site()
    for opponent in opponents:
        site.win("own", opponent)
    assert site.standings["own"].is_provisional == is_provisional


@pytest.mark.parametrize("scheme", [*ratings.ON_PROVISIONAL, ratings.settled_puppets])
def test_wins_over_new_accounts_stop_at_about_1750(scheme):
    full, short = (ratings.farmed(scheme, 60, target) for target in (11, 3))
    assert 1700 < short.rating <= full.rating < 1760
    assert short.rank_score < full.rank_score


def test_a_shorter_match_moves_a_rating_less_and_makes_it_less_sure():
    wins = [after_match([Standing()] * 2, "ab", 0, True, target)[0] for target in RATED_TARGETS]
    assert [(each.rating, each.deviation) for each in wins] == [
        (1588, 495),
        (1611, 492),
        (1629, 489),
        (1658, 484),
    ]


@pytest.mark.parametrize("target", RATED_TARGETS)
def test_no_length_pays_the_weaker_player(target):
    """Where the ratings are right for a full match, and a short one shrinks the log-odds."""
    pair = [SETTLED._replace(mu=18), SETTLED._replace(mu=24)]

    def changes(target):
        return [after_match(pair, "ab", side, True, target)[0].mu - 18 for side in (0, 1)]

    won, lost = changes(11)
    odds = math.pow(-lost / won, length_weight(target))
    won, lost = changes(target)
    assert odds * won + lost == pytest.approx(0, abs=1e-9)


def test_a_rating_above_the_ceiling_keeps_its_level_by_such_a_win_and_falls_by_a_loss():
    won, _ = after_match([SETTLED, Standing()], "ab", 0, is_rated=True)
    lost, _ = after_match([SETTLED, Standing()], "ab", 1, is_rated=True)
    assert (won.rating, won.deviation) == (1800, 120)
    assert lost.rating < 1800


def test_a_repeat_counts_for_less_if_either_remembers_it():
    def gain(own, theirs):
        before = [SETTLED._replace(opponents=Opponents(0, (), met)) for met in (own, theirs)]
        return after_match(before, "ab", 0, is_rated=True)[0].mu - SETTLED.mu

    assert gain(["b"], []) == gain([], ["a"]) == pytest.approx(0.75 * gain(["c"], ["c"]))
    assert gain(["b"] * 20, []) < 0.01 * gain([], [])
