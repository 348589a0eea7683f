"""A match's observations, summed up for each seat."""

from collections.abc import Callable, Sequence
from math import prod
from statistics import fmean

from bura.internal.v1.screening_pb2 import Evidence
from bura.v1 import moderation_pb2 as api
from bura_coach.engine.reviewing.judging import PlayedTurn
from bura_coach.engine.screening.observations import Observation
from bura_rules.match import StopReason
from bura_rules.replay import Replay
from bura_rules.variants import side_of

_FLAGGED = 4
_THROWN_DECISIONS = 6
_THROWN_LOSS = {"three-card": 0.11, "five-card": 0.045, "two-vs-two": 0.045}
"""A decision, on average. The easiest computer gives away a third of that."""


def evidence_of(
    replayed: Replay, seat: int, seen: Sequence[Observation], table_id: str
) -> Evidence:
    """A pair's two seats have the same figures for peeking."""
    own = [each for each in seen if each.turn.move.seat == seat]
    sides = [each for each in seen if side_of(each.turn.move.seat) == side_of(seat)]
    close = [choice for each in own for choice in each.choices if choice.is_close]
    evidence = Evidence(
        following=sum(each.following for each in own),
        choices=len(close),
        agreed=sum(each.has_agreed for each in close),
        peeking=sum(each.partner_fit for each in sides),
        peeking_squares=sum(each.partner_fit**2 for each in sides),
        hands=len(replayed.hands),
    )

    def flag(
        kind: int,
        among: Sequence[Observation],
        weight: Callable[[Observation], float],
        remark: Callable[[Observation], str],
    ) -> None:
        for each in sorted(among, key=weight, reverse=True)[:_FLAGGED]:
            if weight(each) > 0:
                decision = flagged(each.turn, table_id, remark(each), weight(each))
                evidence.flagged[kind].decisions.append(decision)

    flag(api.FINDING_KIND_FOLLOWING, own, lambda each: each.following, _agreement_text)
    flag(
        api.FINDING_KIND_PEEKING,
        sides,
        lambda each: each.partner_fit,
        lambda each: "It is a better move for one who knows the partner's cards.",
    )
    match, stop = replayed.match, replayed.record.stop
    if match.winner == side_of(seat):
        return evidence
    losses = [each.loss for each in own if each.loss is not None]
    if len(losses) >= _THROWN_DECISIONS and fmean(losses) >= _THROWN_LOSS[match.rules.variant.name]:
        evidence.thrown = True
        flag(
            api.FINDING_KIND_THROWING,
            own,
            lambda each: each.loss or 0,
            lambda each: f"It gave away {(each.loss or 0) * 100:.0f} points of chance.",
        )
    ours, theirs = match.score[side_of(seat)], match.score[1 - side_of(seat)]
    if stop and (stop.reason, stop.seat) == (StopReason.RESIGNED, seat) and ours >= theirs:
        evidence.thrown = True
        evidence.flagged[api.FINDING_KIND_THROWING].decisions.add(
            table_id=table_id,
            hand=match.hand_number,
            move=f"{seat} resign",
            remark=f"Resigned at {ours}-{theirs}.",
            weight=1,
        )
    return evidence


def flagged(turn: PlayedTurn, table_id: str, remark: str, weight: float = 0) -> api.FlaggedDecision:
    return api.FlaggedDecision(
        table_id=table_id,
        hand=turn.hand,
        number=turn.number,
        move=str(turn.move),
        remark=remark,
        weight=weight,
    )


def _agreement_text(seen: Observation) -> str:
    share = prod(each.experts_agreement for each in seen.choices)
    return f"It is the coach's move, which an expert makes {share:.0%} of the time."
