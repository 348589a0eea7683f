"""A puzzle's rating, from what makes a move hard to see. No person's results went into it."""

import math

from bura_coach.engine.kernel.playouts import greedy_choice
from bura_coach.engine.knowledge.encoding import encode_move
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.trainer.puzzles.ranking import Ranking
from bura_coach.trainer.puzzles.themes import Theme
from bura_rules.cards import points_of
from bura_rules.moves import Verb

_BASE = 950
_FOR_EACH_HABIT_THAT_FAILS = 250
_FOR_FOOLING_THE_NETWORK = 400
_FOR_TWICE_THE_MOVES = 70
_FOR_A_NARROW_MARGIN, _WIDE_MARGIN = 240, 0.3
_FOR_COUNTING = 150
_CLEAR_LEAD_IN_POINTS = 10


def rating_of(info_set: InfoSet, ranking: Ranking, theme: Theme) -> int:
    rating = _BASE + _FOR_TWICE_THE_MOVES * math.log2(len(ranking.choices))
    rating += _FOR_A_NARROW_MARGIN * max(0, 1 - ranking.margin / _WIDE_MARGIN)
    rating += _FOR_COUNTING * (theme in (Theme.ENDGAME, Theme.DECLARE, Theme.TOO_SOON))
    if info_set.plays:
        found = info_set.prior.policy.get(encode_move(ranking.best, info_set.hand), 0)
        rating += _FOR_FOOLING_THE_NETWORK * (1 - found)
        failures = _failures_at_cards(info_set, ranking)
    else:
        failures = _failures_at_a_call(info_set, ranking) + (theme is Theme.THE_SCORE)
    return int(round(rating + _FOR_EACH_HABIT_THAT_FAILS * failures, -1))


def _failures_at_cards(info_set: InfoSet, ranking: Ranking) -> int:
    """First the cheapest play, and if that is wrong the boldest: the most cards and points."""
    if info_set.plays[greedy_choice(info_set.state)] == ranking.best:
        return 0
    boldest = max(
        info_set.plays.values(),
        key=lambda move: (move.verb is not Verb.THROW, len(move.cards), points_of(move.cards)),
    )
    return 1 if ranking.best.verb is Verb.DECLARE or boldest == ranking.best else 2


def _failures_at_a_call(info_set: InfoSet, ranking: Ranking) -> int:
    """The habit is to fold when clearly behind in the points seen, and otherwise to accept."""
    ours, theirs = (info_set.hand.piles[s].points for s in (info_set.side, 1 - info_set.side))
    by_habit = Verb.FOLD if theirs - ours >= _CLEAR_LEAD_IN_POINTS else Verb.ACCEPT
    return int(by_habit is not ranking.best.verb)
