"""What a review says of a seat: chance given away by kind, and the mistakes to bring back."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bura_coach.engine.reviewing.judging import Decision, Label, PlayedTurn
from bura_coach.trainer.kinds import Kind, kind_of_play
from bura_rules.moves import STAKE_VERBS

MOST_MISTAKES = 10
"""From one seat in one match."""


class Finding(NamedTuple):
    turn: PlayedTurn
    kind: Kind
    given_away: float
    label: Label | None


def findings_of(decisions: Iterable[Decision], seat: int) -> list[Finding]:
    return [each for d in decisions if d.turn.move.seat == seat for each in _parts_of(d)]


def worst_mistakes(findings: Iterable[Finding]) -> list[Finding]:
    """Not one that earned its label only by the card and the call together."""
    labelled = (each for each in findings if each.label in (Label.MISTAKE, Label.BLUNDER))
    mistakes = [each for each in labelled if each.given_away >= Label.MISTAKE.value]
    return sorted(mistakes, key=lambda each: -each.given_away)[:MOST_MISTAKES]


def _parts_of(decision: Decision) -> Iterator[Finding]:
    """A card played where a raise was due is two decisions. Its label goes to the dearer."""
    hand, played = decision.turn.view.hand, decision.turn.move
    assert hand is not None
    is_for_the_call = decision.lost_in_stakes > decision.lost_in_play
    if played.verb in STAKE_VERBS or decision.best.verb in STAKE_VERBS:
        label = decision.label if is_for_the_call else None
        yield Finding(decision.turn, Kind.CALL, decision.lost_in_stakes, label)
    plays = sum(move.verb not in STAKE_VERBS for move in hand.legal_moves)
    if played.verb not in STAKE_VERBS and plays > 1:
        kind = kind_of_play(hand, played, decision.best)
        label = None if is_for_the_call else decision.label
        yield Finding(decision.turn, kind, decision.lost_in_play, label)
