"""When to raise, accept and fold."""

from collections.abc import Callable

from bura_coach.engine.equity import Equity
from bura_rules.moves import Verb
from bura_rules.stakes import chance_needed_to_accept
from bura_rules.view import View

Staking = Callable[[View, float], list[Verb | None]]
"""From a view and the chance to win the hand: what to do, best first. None is to play a card."""

RULE_OF_THUMB = 0.7
_TOO_CLOSE_TO_CALL = 1e-3


def by_rule_of_thumb(raise_at: float = RULE_OF_THUMB) -> Staking:
    """Raises at a fixed chance and answers by the plain sum, but never folds away the match."""

    def preferences(view: View, win_chance: float) -> list[Verb | None]:
        assert view.hand is not None
        assert view.seat is not None
        stakes = view.hand.stakes
        rest: list[Verb | None] = [None]
        if stakes.unanswered:
            needed = chance_needed_to_accept(stakes.called)
            accepts = win_chance >= needed or _settles_match(view, 1 - view.seat % 2, stakes.stake)
            rest = [Verb.ACCEPT, Verb.FOLD] if accepts else [Verb.FOLD, Verb.ACCEPT]
        raises = win_chance >= raise_at and not _settles_match(view, view.seat % 2, stakes.called)
        return [Verb.RAISE, *rest] if raises else [*rest, Verb.RAISE]

    return preferences


def by_match_equity(view: View, win_chance: float) -> list[Verb | None]:
    values = stake_values(view, win_chance)
    if Verb.RAISE in values:
        # The model has both sides know the same chance. A real opponent knows less and may accept
        # a call that it should fold, so a raise that gains when accepted wins a tie.
        gains = Equity(view).gain_from_one_more(win_chance) > 0
        values[Verb.RAISE] += _TOO_CLOSE_TO_CALL * (1 if gains else -1)
    return sorted(values, key=lambda verb: -values[verb])


def stake_values(view: View, win_chance: float) -> dict[Verb | None, float]:
    """The chance to win the match after each choice that is open."""
    assert view.hand is not None
    equity = Equity(view)
    play_on, raising = equity.of_turn(win_chance)
    values: dict[Verb | None, float] = {None: play_on}
    if view.hand.stakes.unanswered:
        values = {Verb.ACCEPT: play_on, Verb.FOLD: equity.of_call(win_chance).fold}
    return values if raising is None else values | {Verb.RAISE: raising}


def _settles_match(view: View, side: int, stake: int) -> bool:
    score = (view.score[0] + stake * (side == 0), view.score[1] + stake * (side == 1))
    return view.rules.winner_at(score) is not None
