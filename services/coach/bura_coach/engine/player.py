"""The computer player at each level."""

from typing import NamedTuple

from bura_coach.engine.info_set import InfoSet
from bura_coach.engine.kernel.playouts import greedy_choice
from bura_coach.engine.search import Budget, Estimate, SearchResult, ShouldStop, never, search
from bura_coach.engine.staking import Staking, by_match_equity, by_rule_of_thumb
from bura_rules.levels import Level
from bura_rules.moves import Move, Verb


class Style(NamedTuple):
    budget: Budget
    staking: Staking
    greedy_rate: float = 0
    """If not 0 it does not search for its card, and this often it plays as a beginner would."""


STYLES = {
    Level.EASY: Style(Budget(32, 0, 64, 1), by_rule_of_thumb(0.8), greedy_rate=0.9),
    Level.NORMAL: Style(Budget(64, 0, 160, 1), by_rule_of_thumb(), greedy_rate=0.3),
    Level.STRONG: Style(Budget(750, 3, 1200, 2), by_match_equity),
}


def ranked_moves(info_set: InfoSet, result: SearchResult, style: Style) -> dict[Move, Estimate]:
    """Every legal move, the one to make first."""
    plays = [(info_set.plays[n], found) for n, found in result.moves.items() if info_set.plays]
    if style.greedy_rate and plays:
        chosen = _unsearched_play(info_set, style.greedy_rate)
        plays.sort(key=lambda play: play[0] != chosen)
    ranked: dict[Move, Estimate] = {}
    has_stake_moves = len(plays) < len(info_set.hand.legal_moves)
    for verb in style.staking(info_set.view, result.best.win_chance) if has_stake_moves else [None]:
        if verb is None:
            ranked.update(plays)
        elif (move := Move(info_set.seat, verb)) in info_set.hand.legal_moves:
            ranked[move] = Estimate(0, 0, 0) if verb is Verb.FOLD else result.best
    return ranked


def choose_move(info_set: InfoSet, style: Style, should_stop: ShouldStop = never) -> Move:
    legal = info_set.hand.legal_moves
    if len(legal) == 1:
        return legal[0]
    if style.greedy_rate and len(legal) == len(info_set.plays):
        return _unsearched_play(info_set, style.greedy_rate)
    return next(iter(ranked_moves(info_set, search(info_set, style.budget, should_stop), style)))


def _unsearched_play(info_set: InfoSet, greedy_rate: float) -> Move:
    # The policy is not trained where the solver takes over.
    if info_set.is_solved or info_set.rng.random() < greedy_rate:
        return info_set.plays[greedy_choice(info_set.state)]
    return info_set.plays[info_set.prior.likeliest]
