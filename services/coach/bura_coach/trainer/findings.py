"""What a review says of a seat: chance given away by kind and cause, and mistakes to bring back."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bura_coach.engine.reviewing.judging import Decision, PlayedTurn
from bura_coach.engine.reviewing.verdicts import Label
from bura_coach.trainer.kinds import Kind, kind_of_play
from bura_coach.trainer.loss_causes import LossCause, cause_of

MOST_MISTAKES = 10
"""From one seat in one match."""


class Finding(NamedTuple):
    turn: PlayedTurn
    kind: Kind
    given_away: float
    label: Label | None
    cause: LossCause | None
    """Known only for one that has a label."""


def findings_of(decisions: Iterable[Decision], seat: int) -> list[Finding]:
    own = (each for each in decisions if each.turn.move.seat == seat and each.turn.had_choice)
    return [finding for decision in own for finding in _parts_of(decision)]


def worst_mistakes(findings: Iterable[Finding]) -> list[Finding]:
    """One for a turn: where both were wrong, the card."""
    mistakes = [each for each in findings if each.label in (Label.MISTAKE, Label.BLUNDER)]
    by_turn = {(each.turn.hand, each.turn.number): each for each in mistakes}
    return sorted(by_turn.values(), key=lambda each: -each.given_away)[:MOST_MISTAKES]


def _parts_of(decision: Decision) -> Iterator[Finding]:
    """A card played where a raise was due is two decisions. The card comes last."""
    turn, (card, call) = decision.turn, decision.verdicts
    assert turn.view.hand is not None
    for verdict in filter(None, (call, card)):
        kind = (
            Kind.CALL if verdict is call else kind_of_play(turn.view.hand, turn.move, verdict.best)
        )
        cause = cause_of(decision.comparisons[verdict]) if verdict.label else None
        if (
            verdict.is_impossible_declaration
        ):  # Its comparison may be a tie, in a hand that is lost.
            cause = LossCause.DECLARING_EARLY
        yield Finding(turn, kind, verdict.in_hands, verdict.label, cause)
