"""What the engine finds, as API messages."""

from collections.abc import Sequence
from itertools import chain, repeat

from bura.v1 import coach_pb2 as api
from bura_coach.engine.advising.advice import Advice, CallSum
from bura_coach.engine.advising.reasons import Reason
from bura_coach.engine.evaluating.proofs import Estimate
from bura_coach.engine.reviewing.judging import Decision, Label, Loss
from bura_coach.engine.reviewing.review import Review
from bura_rules.variants import Rules
from bura_wire.cards import move_to_proto
from bura_wire.terms import rules_to_proto
from bura_wire.views import view_to_proto


def advice_message(advice: Advice, losses: Sequence[Loss] = ()) -> api.Advice:
    """`losses`, if given, are those of the advice's moves."""
    padded = chain(losses, repeat(Loss(0, 0, 0)))
    return api.Advice(
        win_chance=advice.estimate.win_chance,
        draw_chance=advice.estimate.draw_chance,
        uncertainty=advice.estimate.error,
        certainty=_certainty(advice.estimate),
        match_chance=advice.match_chance,
        moves=[
            api.RankedMove(
                move=move_to_proto(move),
                win_chance=estimate.win_chance,
                draw_chance=estimate.draw_chance,
                uncertainty=estimate.error,
                certainty=_certainty(estimate),
                reason=reason_message(reason),
                given_away=loss.in_play + loss.in_stakes,
                label=_label(loss.label),
            )
            for (move, estimate, reason), loss in zip(advice.moves, padded, strict=False)
        ],
        call=_call_message(advice.call) if advice.call else None,
        counts=[api.PointsCount(**count._asdict()) for count in advice.counts],
    )


def review_message(review: Review, rules: Rules, is_complete: bool) -> api.ReviewMatchResponse:
    return api.ReviewMatchResponse(
        decisions=map(_decision_message, review.decisions),
        seats=[
            api.SeatReview(
                seat=seat.seat,
                decisions=seat.decisions,
                given_away=seat.given_away,
                inaccuracies=seat.inaccuracies,
                mistakes=seat.mistakes,
                blunders=seat.blunders,
            )
            for seat in review.seats
        ],
        sides=[api.SideReview(**side._asdict()) for side in review.sides],
        complete=is_complete,
        rules=rules_to_proto(rules),
    )


def _decision_message(decision: Decision) -> api.Decision:
    turn, label = decision.turn, decision.label
    return api.Decision(
        hand=turn.hand,
        number=turn.number,
        seat=turn.move.seat,
        move=move_to_proto(turn.move),
        best=move_to_proto(decision.best),
        reason=reason_message(decision.reason),
        played_reason=reason_message(decision.played_reason),
        win_chance=decision.win_chance,
        match_chance=decision.match_chance,
        given_away=decision.given_away,
        label=_label(label),
        view=view_to_proto(turn.view) if label else None,
    )


def _label(label: Label | None) -> api.Label.ValueType:
    return api.Label.Value(f"LABEL_{label.name}") if label else api.LABEL_UNSPECIFIED


def _certainty(estimate: Estimate) -> api.Certainty.ValueType:
    return api.Certainty.Value(f"CERTAINTY_{estimate.certainty.name}")


def reason_message(reason: Reason) -> api.Reason:
    return api.Reason(
        code=api.ReasonCode.Value(f"REASON_CODE_{reason.code.name}"),
        text=str(reason),
        chance=reason.chance,
        points=reason.points,
        trumps=reason.trumps,
        threshold=reason.threshold,
    )


def _call_message(call: CallSum) -> api.CallSum:
    return api.CallSum(
        new_stake=call.new_stake,
        threshold=call.threshold,
        accept_value=call.accept_value,
        fold_value=call.fold_value,
        at_this_score=api.MatchEquity(**call.at_this_score._asdict()),
    )
