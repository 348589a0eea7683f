"""What one decision shows: whether it was the coach's, what it cost, and whom it fitted."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bura_coach.engine.evaluating.evaluation import Evaluation, evaluate
from bura_coach.engine.evaluating.proofs import Certainty, decided
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_coach.engine.playing.staking import stake_values
from bura_coach.engine.reviewing.judging import PlayedTurn
from bura_coach.engine.screening.partners import gains_from_seeing
from bura_rules.cards import Cards
from bura_rules.moves import STAKE_VERBS, Verb
from bura_rules.record import Origin, Record
from bura_rules.view import view_of

_FOLLOWERS_AGREEMENT = 0.99
_CLOSE = 0.97
_CLEAR_MISS = -1.0
"""For missing what an expert would find. It can only clear a player."""
_ON_CARDS = {"three-card": (0.55, 0.005), "five-card": (0.55, 0.02), "two-vs-two": (0.5, 0.02)}
_ON_CALLS = {
    Verb.FOLD: (0.4, 0.02),
    Verb.RAISE: (0.78, 0.006),
    None: (0.85, 0.004),
    Verb.ACCEPT: (0.9, 0.01),
}
"""How often an expert agrees with the coach between equal choices, and the lead at which most of
the doubt is gone. Fitted to the expert of `benchmarks.fair_play`, on other deals than it uses."""
_MOVES_COMPARED, _TEMPERATURE = 6, 0.03
_MOST_FIT = 0.05
"""So that no one lucky move weighs much."""
_EVEN_FOLD = 0.35
"""A fold gives away only the chance above this."""


class ScreenedTurn(NamedTuple):
    turn: PlayedTurn
    partners_cards: Cards | None


class Choice(NamedTuple):
    """Of a card, or of what to do about the stake."""

    has_agreed: bool
    experts_agreement: float

    @classmethod
    def of(cls, has_agreed: bool, lead: float, fitted: tuple[float, float]) -> "Choice":
        """`lead` is that of the coach's choice over the next best."""
        least, scale = fitted
        return cls(has_agreed, 1 - (1 - least) * math.exp(-lead / scale))

    @property
    def is_close(self) -> bool:
        return self.experts_agreement < _CLOSE

    @property
    def following(self) -> float:
        """The log-likelihood ratio of a follower against an expert."""
        expert, follower = self.experts_agreement, _FOLLOWERS_AGREEMENT
        if not self.is_close:
            return 0 if self.has_agreed else _CLEAR_MISS
        return math.log(follower / expert if self.has_agreed else (1 - follower) / (1 - expert))


class Observation(NamedTuple):
    turn: PlayedTurn
    choices: list[Choice]
    loss: float | None = None
    """Of the chance to win the hand, by a card or a fold."""
    partner_fit: float = 0
    """It averages 0 for anyone who cannot see the partner's cards."""

    @property
    def following(self) -> float:
        return sum(each.following for each in self.choices)


def turns_to_screen(record: Record) -> Iterator[ScreenedTurn]:
    """Those at which a player chose."""
    match = record.opening
    for hand in record.hands:
        match = match.deal(hand.deal)
        for number, (move, origin) in enumerate(hand.moves, 1):
            assert match.hand is not None
            turn = PlayedTurn(match.hand_number, number, view_of(match, move.seat), move)
            if origin is Origin.PLAYER and turn.had_choice:
                held = match.hand.held
                yield ScreenedTurn(turn, held[(move.seat + 2) % 4] if len(held) == 4 else None)
            match = match.play(move)


def observe(turn: PlayedTurn, partners_cards: Cards | None) -> Observation | None:
    """Against the very advice that a table would have given."""
    info_set, verb = InfoSet(turn.view, model.load()), turn.move.verb
    if decided(info_set):
        return None
    evaluation = evaluate(info_set, budget_for(info_set))
    is_open = evaluation.best.certainty is Certainty.ESTIMATED
    seen = Observation(turn, list(_call_choice(info_set, evaluation, verb)) if is_open else [])
    if verb is Verb.FOLD:
        return seen._replace(loss=max(0, evaluation.best.win_chance - _EVEN_FOLD))
    if verb in STAKE_VERBS:
        return seen
    twins = info_set.twins
    if len(ranked := list(dict.fromkeys(twins[move] for move in evaluation.moves))) < 2:
        return seen
    played = twins[info_set.suits.number_of(turn.move, info_set.hand.cards)]
    if is_open:
        lead, fitted = evaluation.gaps[ranked[1]].value, _ON_CARDS[turn.view.rules.variant.name]
        seen.choices.append(Choice.of(played == ranked[0], lead, fitted))
    if partners_cards:
        compared = list(dict.fromkeys([played, *ranked[:_MOVES_COMPARED]]))
        seen = seen._replace(partner_fit=_fit(info_set, evaluation, partners_cards, compared))
    return seen._replace(loss=evaluation.gaps[played].value)


def _call_choice(info_set: InfoSet, evaluation: Evaluation, verb: Verb) -> Iterator[Choice]:
    """Playing a card is a choice not to raise."""
    if len(info_set.hand.legal_moves) == len(info_set.plays):
        return
    values = stake_values(info_set.view, evaluation.best.win_chance, evaluation.calls.gains)
    best, *others = sorted(values, key=lambda each: -values[each])
    if others:
        has_agreed = best is (verb if verb in STAKE_VERBS else None)
        yield Choice.of(has_agreed, values[best] - values[others[0]], _ON_CALLS[best])


def _fit(
    info_set: InfoSet, evaluation: Evaluation, partners_cards: Cards, moves: list[int]
) -> float:
    """The first move's gain from seeing, less that of the moves which a player might have made."""
    gains = gains_from_seeing(info_set, evaluation, partners_cards, moves)
    likelihoods = np.exp([-evaluation.gaps[move].value / _TEMPERATURE for move in moves])
    return float(np.clip(gains[0] - likelihoods @ gains / likelihoods.sum(), -_MOST_FIT, _MOST_FIT))
