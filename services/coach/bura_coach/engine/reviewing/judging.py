"""Judging one decision, on what its player could know."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from bura_coach.engine.advising.advice import Advice, advice_from
from bura_coach.engine.advising.reasons import Reason
from bura_coach.engine.evaluating.equity import Equity
from bura_coach.engine.evaluating.evaluation import Evaluation, evaluate, short_of_certain
from bura_coach.engine.knowledge.beliefs import ShouldStop, never
from bura_coach.engine.knowledge.encoding import encode_move
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_coach.engine.playing.staking import stake_values
from bura_rules.moves import STAKE_VERBS, Move, Verb
from bura_rules.record import Origin, Record
from bura_rules.view import View, view_of

_SECOND_LOOK = 6
"""Times the usual budget, for measuring again a move that seems to deserve a label."""

_LEAST_SWING = 0.02
_MARGIN_IN_ERRORS = 2
_MARGIN_OF_A_CALL = 0.02


class Label(Enum):
    """Each is worth the least chance given away, beyond doubt, that earns it."""

    BLUNDER = 0.16
    MISTAKE = 0.08
    INACCURACY = 0.04


class PlayedTurn(NamedTuple):
    """A move that a player chose, and the view that they chose it from."""

    hand: int
    number: int
    view: View
    move: Move


class Decision(NamedTuple):
    turn: PlayedTurn
    best: Move
    reason: Reason
    """For the best move."""
    played_reason: Reason
    win_chance: float
    """Of the hand, with the best play."""
    match_chance: float
    lost_in_play: float
    lost_in_stakes: float
    """Match equity, as a share of what rides on the hand, so that it compares with play."""
    label: Label | None

    @property
    def given_away(self) -> float:
        return self.lost_in_play + self.lost_in_stakes


class Loss(NamedTuple):
    in_play: float
    in_stakes: float
    beyond_doubt: float

    @property
    def label(self) -> Label | None:
        return next((each for each in Label if self.beyond_doubt >= each.value), None)


def turns_of(record: Record) -> Iterator[PlayedTurn]:
    """Skips the moves that the server made for a seat, and those given to a practice table."""
    match = record.opening
    for hand in record.hands:
        match = match.deal(hand.deal)
        for number, (move, origin) in enumerate(hand.moves, 1):
            is_given = record.is_given(match.hand_number, number)
            if origin in (Origin.PLAYER, Origin.COMPUTER) and not is_given:
                yield PlayedTurn(match.hand_number, number, view_of(match, move.seat), move)
            match = match.play(move)


def judge(turn: PlayedTurn, should_stop: ShouldStop = never) -> Decision:
    """Against the very advice that the table would have given, so following it costs nothing."""
    info_set = InfoSet(turn.view, model.load())
    evaluation = evaluate(info_set, budget_for(info_set), should_stop)
    advice = advice_from(info_set, evaluation)
    best = advice.moves[0]
    played = next(ranked for ranked in advice.moves if ranked.move == turn.move)
    loss = loss_between(info_set, evaluation, best.move, turn.move)
    if loss.in_play + loss.in_stakes >= Label.INACCURACY.value:
        loss = loss_on_second_look(
            info_set, evaluation, best.move, turn.move, should_stop=should_stop
        )
    chances = advice.estimate.win_chance, advice.match_chance
    return Decision(turn, best.move, best.reason, played.reason, *chances, *loss[:2], loss.label)


def advise_with_verdicts(
    info_set: InfoSet, should_stop: ShouldStop = never
) -> tuple[Advice, list[Loss]]:
    """The advice, and what each of its moves would lose: `judge`, without the second look."""
    evaluation = evaluate(info_set, budget_for(info_set), should_stop)
    advice = advice_from(info_set, evaluation)
    moves = [ranked.move for ranked in advice.moves]
    return advice, [loss_between(info_set, evaluation, moves[0], move) for move in moves]


def loss_on_second_look(
    info_set: InfoSet,
    first: Evaluation,
    best: Move,
    played: Move,
    times: int = _SECOND_LOOK,
    should_stop: ShouldStop = never,
) -> Loss:
    """On fresh deals: the advised move was chosen for looking best, which flatters it."""
    plays = [
        encode_move(move, info_set.hand) for move in (best, played) if move.verb not in STAKE_VERBS
    ]
    if best.verb in STAKE_VERBS:
        plays.append(next(iter(first.moves)))
    again = evaluate(info_set, budget_for(info_set).times(times), should_stop, sorted(set(plays)))
    return loss_between(info_set, again, best, played)


def loss_between(info_set: InfoSet, evaluation: Evaluation, best: Move, played: Move) -> Loss:
    in_play = doubt = 0.0
    if played.verb not in STAKE_VERBS:
        in_play, doubt = evaluation.gaps[encode_move(played, info_set.hand)]
    chance, margin = evaluation.best.win_chance, _MARGIN_IN_ERRORS * evaluation.best.error
    chances = (
        [chance, short_of_certain(chance - margin), short_of_certain(chance + margin)]
        if margin
        else [chance]
    )
    in_stakes = [_stakes_loss(info_set, evaluation, each, best, played) for each in chances]
    sure_in_stakes = max(0, min(in_stakes) - _MARGIN_OF_A_CALL * bool(margin))
    beyond_doubt = max(0, in_play - _MARGIN_IN_ERRORS * doubt) + sure_in_stakes
    return Loss(in_play, min(in_stakes[0], 1 - in_play), beyond_doubt)


def _stakes_loss(
    info_set: InfoSet, evaluation: Evaluation, chance: float, best: Move, played: Move
) -> float:
    advised, chosen = (move.verb if move.verb in STAKE_VERBS else None for move in (best, played))
    if advised is chosen:
        return 0
    gains, swing = evaluation.calls.gains, max(Equity(info_set.view).swing, _LEAST_SWING)
    values = stake_values(info_set.view, chance, gains)
    lost = (values[advised] - values[chosen]) / swing
    if Verb.FOLD in (advised, chosen) and {advised, chosen} <= {Verb.ACCEPT, *gains}:
        # The table of equities and the network each price a fold. Both must call it wrong.
        by_network = {Verb.ACCEPT: 0.0, None: 0.0} | gains
        lost = min(lost, by_network[advised] - by_network[chosen])
    return max(0, lost)
