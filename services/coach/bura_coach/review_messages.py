"""Reviews, as API messages."""

from collections.abc import Iterator

from bura.v1 import coach_pb2 as api
from bura.v1.comparison_pb2 import Comparison
from bura_coach.comparison_messages import comparison_message
from bura_coach.engine.reviewing.judging import Decision
from bura_coach.engine.reviewing.review import Review
from bura_coach.engine.reviewing.verdicts import Verdict
from bura_coach.engine.reviewing.version import coach_version
from bura_coach.messages import label_message, reason_message, verdict_message
from bura_rules.variants import Rules
from bura_wire.cards import move_to_proto
from bura_wire.terms import rules_to_proto
from bura_wire.views import view_to_proto


def review_message(
    review: Review, decisions: list[api.Decision], rules: Rules, is_complete: bool
) -> api.ReviewMatchResponse:
    return api.ReviewMatchResponse(
        decisions=decisions,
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
        coach_version=coach_version(),
    )


def decision_message(decision: Decision, language: str) -> api.Decision:
    def explained(verdict: Verdict) -> api.Verdict:
        message = verdict_message(verdict, reason_message(decision.reasons[verdict.best]))
        if comparison := decision.comparisons.get(verdict):
            message.comparison.CopyFrom(comparison_message(comparison, language))
        return message

    turn = decision.turn
    card, call = (explained(each) if each else None for each in decision.verdicts)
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
        label=label_message(decision.label),
        view=view_to_proto(turn.view) if decision.label else None,
        card=card,
        call=call,
    )


def comparisons_in(review: api.ReviewMatchResponse) -> Iterator[Comparison]:
    for decision in review.decisions:
        for verdict in (decision.card, decision.call):
            if verdict.HasField("comparison"):
                yield verdict.comparison
