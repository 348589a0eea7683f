"""What the engine finds, as API messages."""

from collections.abc import Collection, Mapping

from bura.v1 import coach_pb2 as api
from bura.v1.comparison_pb2 import MEASURE_HAND, MEASURE_MATCH
from bura_coach.engine.advising.advice import Advice, CallSum
from bura_coach.engine.advising.reasons import Reason
from bura_coach.engine.evaluating.proofs import Estimate
from bura_coach.engine.reviewing.verdicts import Cost, Label, Verdict, Verdicts
from bura_rules.moves import Move
from bura_wire.cards import move_to_proto


def advice_message(
    advice: Advice, verdicts: Mapping[Move, Verdicts] | None = None, ties: Collection[Move] = ()
) -> api.Advice:
    def if_labelled(verdict: Verdict | None) -> api.Verdict | None:
        if not (verdict and verdict.label):
            return None
        return verdict_message(verdict, reasons[verdict.best])

    reasons = {each.move: reason_message(each.reason) for each in advice.moves}
    judged = verdicts or dict.fromkeys(reasons, Verdicts())
    return api.Advice(
        win_chance=advice.estimate.win_chance,
        draw_chance=advice.estimate.draw_chance,
        uncertainty=advice.estimate.margin,
        certainty=_certainty(advice.estimate),
        match_chance=advice.match_chance,
        moves=[
            api.RankedMove(
                move=move_to_proto(move),
                win_chance=estimate.win_chance,
                draw_chance=estimate.draw_chance,
                uncertainty=estimate.margin,
                certainty=_certainty(estimate),
                reason=reasons[move],
                given_away=judged[move].in_hands,
                label=label_message(judged[move].label),
                card=if_labelled(judged[move].card),
                call=if_labelled(judged[move].call),
                tie=move in ties,
            )
            for move, estimate, _ in advice.moves
        ],
        call=_call_message(advice.call) if advice.call else None,
        counts=[api.PointsCount(**count._asdict()) for count in advice.counts],
    )


def verdict_message(verdict: Verdict, reason_for_best: api.Reason) -> api.Verdict:
    return api.Verdict(
        best=move_to_proto(verdict.best),
        cost=cost_message(verdict.cost),
        label=label_message(verdict.label),
        reason=reason_for_best,
        impossible_declaration=verdict.is_impossible_declaration,
    )


def cost_message(cost: Cost) -> api.Cost:
    return api.Cost(
        measure=MEASURE_MATCH if cost.is_of_match else MEASURE_HAND,
        best_chance=cost.best_chance,
        chance=cost.chance,
        given_away=cost.given_away,
    )


def label_message(label: Label | None) -> api.Label.ValueType:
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
