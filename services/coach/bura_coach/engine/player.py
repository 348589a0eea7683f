"""The computer player at each level."""

from typing import NamedTuple

from bura_coach.engine.kernel.trials import greedy_choice
from bura_coach.engine.position import Position
from bura_coach.engine.search import Effort, Estimate, Findings, Hurry, never, search
from bura_coach.engine.staking import Staking, by_match_equity, by_rule_of_thumb
from bura_rules.levels import Level
from bura_rules.moves import Move, Verb


class Style(NamedTuple):
    effort: Effort
    staking: Staking
    carelessness: float = 0
    """If not 0 it does not search for its card, and this often it plays as a beginner would."""


STYLES = {
    Level.EASY: Style(Effort(32, 0, 64, 1), by_rule_of_thumb(0.8), carelessness=0.9),
    Level.NORMAL: Style(Effort(64, 0, 160, 1), by_rule_of_thumb(), carelessness=0.3),
    Level.STRONG: Style(Effort(750, 3, 1200, 2), by_match_equity),
}


def ranked_moves(position: Position, findings: Findings, style: Style) -> dict[Move, Estimate]:
    """Every legal move, the one to make first."""
    plays = [(position.plays[n], found) for n, found in findings.moves.items() if position.plays]
    if style.carelessness and plays:
        chosen = _careless_play(position, style.carelessness)
        plays.sort(key=lambda play: play[0] != chosen)
    ranked: dict[Move, Estimate] = {}
    has_stake_moves = len(plays) < len(position.hand.legal_moves)
    for verb in (
        style.staking(position.view, findings.best.win_chance) if has_stake_moves else [None]
    ):
        if verb is None:
            ranked.update(plays)
        elif (move := Move(position.seat, verb)) in position.hand.legal_moves:
            ranked[move] = Estimate(0, 0, 0) if verb is Verb.FOLD else findings.best
    return ranked


def choose_move(position: Position, style: Style, hurry: Hurry = never) -> Move:
    legal = position.hand.legal_moves
    if len(legal) == 1:
        return legal[0]
    if style.carelessness and len(legal) == len(position.plays):
        return _careless_play(position, style.carelessness)
    return next(iter(ranked_moves(position, search(position, style.effort, hurry), style)))


def _careless_play(position: Position, carelessness: float) -> Move:
    # The policy is not trained where the solver takes over.
    if position.is_solved or position.rng.random() < carelessness:
        return position.plays[greedy_choice(position.state)]
    return position.plays[position.glance.favourite]
