"""Judging one decision, on what its player could know."""

from collections.abc import Iterator
from typing import NamedTuple

from bura_coach.engine.advising.advice import Advice, advice_from
from bura_coach.engine.advising.reasons import Reason
from bura_coach.engine.comparing.comparison import Comparison, compare
from bura_coach.engine.comparing.gaps import WIDEST_TIE, gap_between
from bura_coach.engine.evaluating.evaluation import Evaluation, evaluate
from bura_coach.engine.knowledge.beliefs import ShouldStop, never
from bura_coach.engine.knowledge.encoding import encode_move
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_coach.engine.reviewing.verdicts import (
    LEAST_LOSS,
    Label,
    Verdict,
    Verdicts,
    best_card,
    verdicts_on,
)
from bura_rules.moves import STAKE_VERBS, Move
from bura_rules.record import Origin, Record
from bura_rules.view import View, view_of

_FURTHER_LOOKS = 2, 6
"""Times the usual budget. The second is taken only if its smaller error may earn a label."""


class PlayedTurn(NamedTuple):
    """A move that a player chose, and the view that they chose it from."""

    hand: int
    number: int
    view: View
    move: Move

    @property
    def had_choice(self) -> bool:
        return self.view.hand is not None and len(self.view.hand.legal_moves) > 1


class Decision(NamedTuple):
    turn: PlayedTurn
    best: Move
    """The advised move, or the best card if the card was wrong."""
    win_chance: float
    """Of the hand, with the best play."""
    match_chance: float
    verdicts: Verdicts
    reasons: dict[Move, Reason]
    """For the move played, and for each that is named as best."""
    comparisons: dict[Verdict, Comparison]
    """For each verdict that has a label."""

    @property
    def reason(self) -> Reason:
        return self.reasons[self.best]

    @property
    def played_reason(self) -> Reason:
        return self.reasons[self.turn.move]

    @property
    def given_away(self) -> float:
        return self.verdicts.in_hands

    @property
    def label(self) -> Label | None:
        return self.verdicts.label


class JudgedAdvice(NamedTuple):
    advice: Advice
    verdicts: dict[Move, Verdicts]
    ties: set[Move]
    """The moves that a comparison would call as good as the best of their kind."""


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
    info_set, move = InfoSet(turn.view, model.load()), turn.move
    evaluation = first = evaluate(info_set, budget_for(info_set), should_stop)
    advice = advice_from(info_set, first)
    advised = [ranked.move for ranked in advice.moves]
    reasons = {ranked.move: ranked.reason for ranked in advice.moves}
    verdicts = verdicts_on(info_set, first, advised, move)
    for times in _FURTHER_LOOKS:
        is_settled = not any(_needs_another_look(v, evaluation is first) for v in verdicts.given)
        if is_settled or should_stop():
            break
        evaluation = look_again(info_set, first, advised, move, times, should_stop)
        verdicts = verdicts_on(info_set, evaluation, advised, move)
    if verdicts.label and evaluation is not first:
        advice = advice_from(info_set, evaluation)  # So that every figure shown is of one look.
        reasons |= {ranked.move: ranked.reason for ranked in advice.moves}
    best = verdicts.card.best if verdicts.card and verdicts.card.label else advised[0]
    labelled = [each for each in verdicts.given if each.label and not should_stop()]
    named = {move, best, *(each.best for each in verdicts.given)}
    return Decision(
        turn,
        best,
        advice.estimate.win_chance,
        advice.match_chance,
        verdicts,
        {each: reasons[each] for each in named},
        {v: compare(info_set, evaluation, move, v.best) for v in labelled},
    )


def advise_with_verdicts(info_set: InfoSet, should_stop: ShouldStop = never) -> JudgedAdvice:
    """As `judge` would have each move, but with no further look."""
    evaluation = evaluate(info_set, budget_for(info_set), should_stop)
    advice = advice_from(info_set, evaluation)
    moves = [ranked.move for ranked in advice.moves]
    verdicts = {move: verdicts_on(info_set, evaluation, moves, move) for move in moves}
    ties = set()
    for move, (card, call) in verdicts.items():
        own = call if move.verb in STAKE_VERBS else card
        is_near = own and own.best != move and own.in_hands < WIDEST_TIE
        if own and is_near and gap_between(info_set, evaluation, own.best, move).is_tie:
            ties.add(move)
    return JudgedAdvice(advice, verdicts, ties)


def look_again(
    info_set: InfoSet,
    first: Evaluation,
    advised: list[Move],
    move: Move,
    times: int,
    should_stop: ShouldStop = never,
) -> Evaluation:
    """On fresh deals: the advised move was chosen for looking best, which flatters it."""
    plays = {next(iter(first.moves))}
    if move.verb not in STAKE_VERBS:
        plays = {encode_move(each, info_set.hand) for each in (best_card(advised), move)}
    return evaluate(info_set, budget_for(info_set).times(times), should_stop, sorted(plays))


def _needs_another_look(verdict: Verdict, is_first_look: bool) -> bool:
    doubt = verdict.in_hands - verdict.beyond_doubt
    if is_first_look:
        return verdict.in_hands >= LEAST_LOSS and doubt > 0
    doubt_left = doubt * (_FURTHER_LOOKS[0] / _FURTHER_LOOKS[1]) ** 0.5
    return not verdict.label and verdict.in_hands - doubt_left >= LEAST_LOSS
