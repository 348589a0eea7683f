"""What a choice cost, and its label. A turn's card and its call are judged apart."""

from enum import IntEnum
from typing import NamedTuple

from bura_coach.engine.evaluating.equity import Equity
from bura_coach.engine.evaluating.evaluation import Evaluation, short_of_certain
from bura_coach.engine.evaluating.proofs import Certainty
from bura_coach.engine.knowledge.encoding import encode_move
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.playing.staking import stake_values
from bura_rules.moves import STAKE_VERBS, Move, Verb

LEAST_LOSS = 0.04
"""The share of a hand that a choice must give away, beyond doubt, to get a label."""

_LEAST_SWING = 0.02
_MARGIN_IN_ERRORS = 2
_MARGIN_OF_A_CALL = 0.02


class Label(IntEnum):
    INACCURACY = 1
    MISTAKE = 2
    BLUNDER = 3


_LEAST_PERCENT = {
    "hand": {Label.BLUNDER: 16, Label.MISTAKE: 8, Label.INACCURACY: 0},
    "match": {Label.BLUNDER: 4, Label.MISTAKE: 2, Label.INACCURACY: 0},
}


class Cost(NamedTuple):
    """The chance to win after the best choice, and after this one."""

    best_chance: float
    chance: float
    is_of_match: bool = False

    @property
    def measure(self) -> str:
        return "match" if self.is_of_match else "hand"

    @property
    def given_away(self) -> float:
        return max(0.0, self.best_chance - self.chance)


class Verdict(NamedTuple):
    best: Move
    cost: Cost
    in_hands: float
    """The cost as a share of what rides on the hand, so that cards and calls can be added up."""
    beyond_doubt: float
    """As much of `in_hands` as is left after the error of the measurement."""
    is_impossible_declaration: bool = False

    @property
    def label(self) -> Label | None:
        """It follows from the cost as a client rounds it, so the two never disagree."""
        if self.beyond_doubt < LEAST_LOSS and not self.is_impossible_declaration:
            return None
        percent, bands = int(self.cost.given_away * 100 + 0.5), _LEAST_PERCENT[self.cost.measure]
        label = next(label for label, least in bands.items() if percent >= least)
        return max(label, Label.MISTAKE) if self.is_impossible_declaration else label


class Verdicts(NamedTuple):
    """Of one move. A card played where a raise was due has both."""

    card: Verdict | None = None
    call: Verdict | None = None

    @property
    def given(self) -> list[Verdict]:
        return [verdict for verdict in self if verdict]

    @property
    def in_hands(self) -> float:
        return sum(verdict.in_hands for verdict in self.given)

    @property
    def beyond_doubt(self) -> float:
        return sum(verdict.beyond_doubt for verdict in self.given)

    @property
    def label(self) -> Label | None:
        return max((verdict.label for verdict in self.given if verdict.label), default=None)


def verdicts_on(
    info_set: InfoSet, evaluation: Evaluation, advised: list[Move], move: Move
) -> Verdicts:
    """`advised` is every legal move, in the advice's order. The evaluation may be a later one."""
    card = call = None
    if move.verb not in STAKE_VERBS and len(info_set.plays) > 1:
        card = _of_card(info_set, evaluation, best_card(advised), move)
    if move.verb in STAKE_VERBS or advised[0].verb in STAKE_VERBS:
        call = _of_call(info_set, evaluation, advised[0], move)
    return Verdicts(card, call)


def best_card(advised: list[Move]) -> Move:
    return next(move for move in advised if move.verb not in STAKE_VERBS)


def _of_card(info_set: InfoSet, evaluation: Evaluation, best: Move, move: Move) -> Verdict:
    best_number, number = (encode_move(each, info_set.hand) for each in (best, move))
    found = evaluation.moves[number]
    cost = Cost(max(evaluation.moves[best_number].win_chance, found.win_chance), found.win_chance)
    beyond_doubt = max(0, cost.given_away - _MARGIN_IN_ERRORS * evaluation.gaps[number].error)
    is_lost = found.certainty is Certainty.PROVED and not found.win_chance
    return Verdict(best, cost, cost.given_away, beyond_doubt, is_lost and move.verb is Verb.DECLARE)


def _of_call(info_set: InfoSet, evaluation: Evaluation, best: Move, move: Move) -> Verdict:
    """It is wrong beyond doubt only if it is wrong over the whole range of the hand's chance."""
    advised, chosen = (each.verb if each.verb in STAKE_VERBS else None for each in (best, move))
    gains, swing = evaluation.calls.gains, max(Equity(info_set.view).swing, _LEAST_SWING)

    def cost_at(chance: float) -> Cost:
        values = stake_values(info_set.view, chance, gains)
        return Cost(max(values[advised], values[chosen]), values[chosen], is_of_match=True)

    most = 1.0
    if Verb.FOLD in (advised, chosen) and {advised, chosen} <= {Verb.ACCEPT, *gains}:
        # The table of equities and the network each price a fold. Both must call it wrong.
        by_network = {Verb.ACCEPT: 0.0, None: 0.0} | gains
        most = min(most, max(0, by_network[advised] - by_network[chosen]))
    chance, margin = evaluation.best.win_chance, _MARGIN_IN_ERRORS * evaluation.best.error
    cost = cost_at(chance)
    in_hands = beyond_doubt = min(cost.given_away / swing, most)
    if margin and in_hands:
        ends = (cost_at(short_of_certain(chance + each)) for each in (-margin, margin))
        least = min(in_hands, *(end.given_away / swing for end in ends))
        beyond_doubt = max(0, least - _MARGIN_OF_A_CALL)
    return Verdict(best, cost, in_hands, beyond_doubt)
