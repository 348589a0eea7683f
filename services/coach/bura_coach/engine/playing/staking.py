"""When to raise, accept and fold."""

from collections.abc import Callable

from bura_coach.engine.evaluating.calls import DEAREST_CHOICE
from bura_coach.engine.evaluating.equity import Equity
from bura_coach.engine.evaluating.evaluation import Evaluation
from bura_coach.engine.kernel.calls import TEMPERATURE
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_rules.moves import Verb
from bura_rules.stakes import chance_needed_to_accept
from bura_rules.view import View

Staking = Callable[[InfoSet, Evaluation], list[Verb | None]]
"""What to do, best first. None is to play a card."""

RULE_OF_THUMB = 0.7
_TOO_CLOSE_TO_CALL = 1e-3
"""As a share of what rides on the hand."""


def by_rule_of_thumb(raise_at: float = RULE_OF_THUMB) -> Staking:
    """Raises at a fixed chance and answers by the plain sum, but never folds away the match."""

    def preferences(info_set: InfoSet, evaluation: Evaluation) -> list[Verb | None]:
        view, stakes, chance = info_set.view, info_set.hand.stakes, evaluation.best.win_chance
        rest: list[Verb | None] = [None]
        if stakes.unanswered:
            needed = chance_needed_to_accept(stakes.called)
            accepts = chance >= needed or settles_match(view, 1 - info_set.side, stakes.stake)
            rest = [Verb.ACCEPT, Verb.FOLD] if accepts else [Verb.FOLD, Verb.ACCEPT]
        raises = chance >= raise_at and not settles_match(view, info_set.side, stakes.called)
        return [Verb.RAISE, *rest] if raises else [*rest, Verb.RAISE]

    return preferences


def by_match_equity(info_set: InfoSet, evaluation: Evaluation) -> list[Verb | None]:
    """The best choice, and always the same one: the coach's advice."""
    values = stake_values(info_set.view, evaluation.best.win_chance, evaluation.calls.gains)
    return sorted(values, key=lambda verb: -values[verb])


def by_mixed_strategy(info_set: InfoSet, evaluation: Evaluation) -> list[Verb | None]:
    """As it learned to in self-play: now and then it bluffs, or waits with a good hand."""
    advised, learned = by_match_equity(info_set, evaluation), evaluation.calls.gains
    if not learned or (advised[0] is Verb.RAISE and Verb.RAISE not in learned):
        return advised
    gains: dict[Verb | None, float] = {v: gain for v, gain in learned.items() if v in advised}
    gains[Verb.ACCEPT if info_set.hand.stakes.unanswered else None] = 0
    sound = [verb for verb in gains if gains[verb] >= max(gains.values()) - DEAREST_CHOICE]
    chosen = max(sound, key=lambda verb: gains[verb] + info_set.rng.gumbel(scale=TEMPERATURE))
    return sorted(advised, key=lambda verb: verb is not chosen)


def stake_values(view: View, chance: float, learned: dict[Verb, float]) -> dict[Verb | None, float]:
    """The chance to win the match after each choice that is open."""
    assert view.hand is not None
    equity = Equity(view)
    play_on, raising = equity.of_turn(chance)
    values: dict[Verb | None, float] = {None: play_on}
    if view.hand.stakes.unanswered:
        values = {Verb.ACCEPT: play_on, Verb.FOLD: equity.of_call(chance).fold}
    if raising is None:
        return values
    if Verb.RAISE in learned:
        raising = play_on + learned[Verb.RAISE] * equity.swing
    else:
        # The table of equities has both sides know the same chance. A real opponent knows less and
        # may accept a call that it should fold, so a raise that gains when accepted wins a tie.
        sign = 1 if equity.gain_from_one_more(chance) > 0 else -1
        raising += sign * _TOO_CLOSE_TO_CALL * equity.swing
    return values | {Verb.RAISE: min(max(raising, 0), 1)}


def settles_match(view: View, side: int, stake: int) -> bool:
    score = (view.score[0] + stake * (side == 0), view.score[1] + stake * (side == 1))
    return view.rules.winner_at(score) is not None
