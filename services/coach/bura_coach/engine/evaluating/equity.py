"""Match equity: the chance to win the match, from the score, the stake and how the hand stands.

A hand is modelled as `STAGES` turns. At each, one side may raise and the other answers as best it
can; then the chance to win the hand takes a random step that is fair on average. Working back from
the end of the hand, and from the end of the match, gives the value of every position.
"""

from functools import cache, lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bura_rules.house import House
from bura_rules.stakes import TOP_STAKE
from bura_rules.variants import TARGET_RANGE, THREE_CARD, Rules, side_of
from bura_rules.view import View

Values = NDArray[np.float64]

STAGES = 8
_CHANCES = np.linspace(0, 1, 51)
_NOBODY, _US, _THEM = range(3)
_TIE = 1e-9


class CallValues(NamedTuple):
    """Our chance to win the match after each answer to a call."""

    fold: float
    accept: float
    counter: float | None
    threshold: float
    """The chance to win the hand at which accepting and folding are worth the same."""


class TurnValues(NamedTuple):
    """Our chance to win the match if we play on as things are, and if we raise."""

    play_on: float
    raising: float | None


class _Stage(NamedTuple):
    """Our chance to win the match, by our chance to win the hand."""

    play_on: Values
    """By whose turn it is, who called last, and the stake."""
    we_call: Values
    """By whose turn it is, and the stake called."""
    they_call: Values


class Standing(NamedTuple):
    """How a match stands before a deal, for one side, with all that equity ignores left out."""

    rules: Rules
    score: tuple[int, int]

    @classmethod
    def of(cls, rules: Rules, score: tuple[int, int], crawford_played: bool = False) -> "Standing":
        """Matches with as many points to go share a standing, and so a table of equities."""
        sukhoi = rules.sukhoi and 0 in score
        target = rules.target if sukhoi else TARGET_RANGE[-1]
        house = House(crawford=rules.house.crawford and rules.raises and not crawford_played)
        start = target - rules.target
        rules = Rules(THREE_CARD, target, sukhoi, rules.raises, house)
        return cls(rules, (start + score[0], start + score[1]))

    @classmethod
    def seen_in(cls, view: View) -> "Standing":
        assert view.seat is not None
        side = side_of(view.seat)
        return cls.of(view.rules, (view.score[side], view.score[1 - side]), view.crawford_played)

    @property
    def allows_raises(self) -> bool:
        return self.rules.raises and not self.rules.is_crawford_score(self.score)

    def outcomes(self) -> tuple[Values, Values]:
        """By stake, our match equity after winning the hand, and after losing it. 0 is a draw."""
        return _outcomes(self)


class Equity:
    """From the side of the seat whose view it is."""

    def __init__(self, view: View) -> None:
        assert view.hand is not None
        assert view.seat is not None
        side, self._stakes = side_of(view.seat), view.hand.stakes
        standing = Standing.seen_in(view)
        self._raises = standing.allows_raises
        self._wins, self._losses = standing.outcomes()
        self._stage = _stages(standing)[_stage_of(view)]
        self._turn = _US if side_of(view.hand.turn) == side else _THEM
        self._caller = {None: _NOBODY, side: _US, 1 - side: _THEM}[self._stakes.caller]

    @property
    def swing(self) -> float:
        """How much rides on this hand, at the stake last called."""
        return float(self._wins[self._stakes.called] - self._losses[self._stakes.called])

    def gain_from_one_more(self, win_chance: float) -> float:
        """What one more on the stake is worth, if the hand is then simply played out."""
        now = self._stakes.called
        more_won, more_lost = (float(v[now + 1] - v[now]) for v in (self._wins, self._losses))
        return win_chance * more_won + (1 - win_chance) * more_lost

    def of_turn(self, win_chance: float) -> TurnValues:
        called = self._stakes.called
        play_on = _at(win_chance, self._stage.play_on[self._turn, self._caller, called])
        if not self._raises or self._caller == _US or called == TOP_STAKE:
            return TurnValues(play_on, None)
        return TurnValues(play_on, _at(win_chance, self._stage.we_call[self._turn, called + 1]))

    def most_after_raise(self, win_chance: float) -> float:
        """If they answer as badly as they can, short of calling back."""
        called = self._stakes.called
        accepted = _at(win_chance, self._stage.play_on[self._turn, _US, called + 1])
        return max(accepted, float(self._wins[called]))

    def of_raise_answered(self, win_chance: float, their_chances: Values) -> float:
        """The mean of a raise over answers by a side that sees each of these as its own chance.

        It errs high: the hands that stay in are the better ones, and `win_chance` is against all.
        """
        called = self._stakes.called
        accepted = np.minimum(
            self._stage.play_on[self._turn, _US, called + 1],
            self._stage.they_call[self._turn, called + 2],
        )
        folded = float(self._wins[called])
        fold_rate = np.mean(np.interp(1 - their_chances, _CHANCES, accepted) > folded + _TIE)
        return float(fold_rate * folded + (1 - fold_rate) * _at(win_chance, accepted))

    def of_call(self, win_chance: float) -> CallValues:
        fold = float(self._losses[self._stakes.stake])
        accepting = self._stage.play_on[self._turn, _THEM, self._stakes.called]
        threshold = 0 if accepting[0] >= fold else np.interp(fold, accepting, _CHANCES)
        return CallValues(fold, *self.of_turn(win_chance), float(threshold))


def match_equity(rules: Rules, score: tuple[int, int], crawford_played: bool = False) -> float:
    """The first side's chance to win the match from `score`, between hands."""
    if (winner := rules.winner_at(score)) is not None:
        return float(winner == 0)
    return _equity_at(Standing.of(rules, score, crawford_played))


@cache
def _equity_at(standing: Standing) -> float:
    ours, theirs = standing.score
    if ours >= theirs:  # The sides are alike.
        return 0.5 if ours == theirs else 1 - _equity_at(standing._replace(score=(theirs, ours)))
    if not standing.allows_raises:
        return float(standing.outcomes()[0][0])
    values = _with_any_raise(_stages(standing)[0], raises=True)[_US:, _NOBODY, 1].mean(axis=0)
    return _at(0.5, _steps()[0] @ values)


@cache
def _outcomes(standing: Standing) -> tuple[Values, Values]:
    rules, (ours, theirs) = standing
    played = rules.is_crawford_score(standing.score)
    stakes = [max(1, stake) for stake in range(TOP_STAKE + 1)]
    wins = np.array([match_equity(rules, (ours + stake, theirs), played) for stake in stakes])
    losses = np.array([match_equity(rules, (ours, theirs + stake), played) for stake in stakes])
    wins[0] = losses[0] = (wins[1] + losses[1]) / 2
    return wins, losses


def _stage_of(view: View) -> int:
    assert view.hand is not None
    variant, piles = view.rules.amended_variant, view.hand.piles
    played = sum(len(pile.cards) + pile.unseen for pile in piles) / len(variant.deck)
    goal = 31 if variant.has_declaring else 61
    nearest = max(pile.points + 4 * pile.unseen for pile in piles) / goal
    return min(STAGES - 1, int(max(played, nearest) * STAGES))


def _at(win_chance: float, values: Values) -> float:
    return float(np.interp(win_chance, _CHANCES, values))


@lru_cache(maxsize=128)
def _stages(standing: Standing) -> list[_Stage]:
    wins, losses = standing.outcomes()
    at_the_end = losses[:, None] + (wins - losses)[:, None] * _CHANCES
    play_on = np.broadcast_to(at_the_end, (3, 3, *at_the_end.shape))
    stages: list[_Stage] = []
    for step in reversed(_steps()):
        we_call, they_call = np.zeros((2, 3, TOP_STAKE + 2, len(_CHANCES)))
        we_call[:, -1], they_call[:, -1] = -1, 2  # Nothing follows shashi: never the best answer.
        for stake in range(TOP_STAKE, 1, -1):
            played = np.minimum(play_on[:, _US, stake], they_call[:, stake + 1])
            we_call[:, stake] = np.minimum(played, wins[stake - 1])
            played = np.maximum(play_on[:, _THEM, stake], we_call[:, stake + 1])
            they_call[:, stake] = np.maximum(played, losses[stake - 1])
        stages.insert(0, _Stage(play_on, we_call, they_call))
        play_on = _with_any_raise(stages[0], standing.allows_raises)[[_NOBODY, _THEM, _US]] @ step.T
    return stages


def _with_any_raise(stage: _Stage, raises: bool) -> Values:
    values = stage.play_on.copy()
    if raises:
        ours, theirs = [_NOBODY, _THEM], [_NOBODY, _US]
        values[_US, ours] = np.maximum(values[_US, ours], stage.we_call[_US, 1:])
        values[_THEM, theirs] = np.minimum(values[_THEM, theirs], stage.they_call[_THEM, 1:])
    return values


@cache
def _steps() -> list[Values]:
    """For each stage, the chance of arriving at each win chance from each one before it.

    The hand's result is the sign of a sum of equal normal parts, of which each stage shows one.
    """
    normal = NormalDist()
    edges = np.array([normal.inv_cdf(edge) for edge in (_CHANCES[1:] + _CHANCES[:-1]) / 2])
    starts = np.array([normal.inv_cdf(chance) for chance in _CHANCES[1:-1]])
    steps = []
    for parts_left in range(STAGES + 1, 1, -1):
        needed = edges * (parts_left - 1) ** 0.5 - starts[:, None] * parts_left**0.5
        step = np.eye(len(_CHANCES))
        step[1:-1] = np.diff(np.vectorize(normal.cdf)(needed), prepend=0, append=1)
        steps.append(step)
    return steps
