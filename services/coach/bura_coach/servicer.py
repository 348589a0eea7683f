"""bura.v1.CoachService and bura.internal.v1.ComputerService."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager

import numpy as np

from bura.internal.v1 import computer_pb2
from bura.v1 import coach_pb2 as api
from bura.v1 import game_pb2
from bura_coach.advice_streams import AdviceStreams, Requests
from bura_coach.comparison_messages import comparison_message
from bura_coach.engine.comparing.comparison import compare
from bura_coach.engine.comparing.gaps import check_moves
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.knowledge.beliefs import ShouldStop
from bura_coach.engine.knowledge.info_set import InfoSet, NothingToJudge
from bura_coach.engine.networks import model
from bura_coach.engine.odds import odds_for, usual_odds
from bura_coach.engine.playing.player import STYLES, budget_for, choose_move
from bura_coach.engine.reviewing.judging import advise_with_verdicts
from bura_coach.engine.reviewing.review import Judgements
from bura_coach.fair_play import FairPlay
from bura_coach.messages import advice_message
from bura_coach.metrics import timing_advice
from bura_coach.questions import Questions
from bura_coach.reviewer import Reviewer, Share
from bura_coach.workers.fair_queue import Priority
from bura_coach.workers.pool import Workers
from bura_rules.errors import IllegalMove, ImpossibleView, RulesError
from bura_rules.levels import Level
from bura_rules.moves import Move
from bura_rules.notation import distinct
from bura_rules.observed import infer
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused
from bura_wire.cards import card_from_proto, move_from_proto, move_to_proto
from bura_wire.observed import fault_metadata, inferred_to_proto, observed_from_proto
from bura_wire.terms import level_from_proto, rules_from_proto
from bura_wire.views import view_from_proto

THINKING_SECONDS = {Level.EASY: 0.004, Level.NORMAL: 0.008, Level.STRONG: 0.09}
"""A computer's move takes this long, whatever its cards: less work is padded, and more is cut."""

_LAST_ROUND_SHARE = 0.25
_ANSWERING_SECONDS = 0.02
_SUMMING_UP_SECONDS = 0.5
"""What a review keeps back, to put its last decisions into words."""


class CoachServicer:
    def __init__(self, workers: Workers, fair_play: FairPlay, questions: Questions) -> None:
        self._questions = questions
        self._fair_play = fair_play
        self._workers = workers
        self.advice_streams = AdviceStreams(self._advise)

    async def Advise(self, request: api.AdviseRequest, call: Call) -> api.AdviseResponse:
        return api.AdviseResponse(advice=await self._advise(request.view, call, is_noted=True))

    def StreamAdvice(
        self, requests: Requests, call: Call
    ) -> AsyncGenerator[api.StreamAdviceResponse, None]:
        return self.advice_streams.serve(requests, call)

    async def AdviseFromMoves(
        self, request: api.AdviseFromMovesRequest, call: Call
    ) -> api.AdviseFromMovesResponse:
        with _refusing(Reason.INVALID_TERMS):
            rules = rules_from_proto(request.rules)

        def work(should_stop: ShouldStop) -> api.AdviseFromMovesResponse:
            try:
                inferred = infer(observed := observed_from_proto(request, rules))
            except RulesError as error:
                metadata = fault_metadata(ImpossibleView.of(error))
                raise Refused(Reason.IMPOSSIBLE_VIEW, str(error), metadata=metadata) from None
            response = inferred_to_proto(observed, inferred)
            if response.view.seats_to_act and not (inferred.cards_missing or request.skip_advice):
                self._questions.note(inferred.view, call.caller)
                found = advise_with_verdicts(InfoSet(inferred.view, model.load()), should_stop)
                response.advice.CopyFrom(advice_message(*found))
            return response

        await self._fair_play.check(call.caller.id)
        return await self._workers.run(work, call.caller.id, Priority.ADVICE, deadline_of(call))

    async def Compare(self, request: api.CompareRequest, call: Call) -> api.CompareResponse:
        def work(should_stop: ShouldStop) -> api.CompareResponse:
            info_set = _info_set(request.view)
            moves = _moves_to_compare(request, info_set)
            comparison = compare(
                info_set, evaluate(info_set, budget_for(info_set), should_stop), *moves
            )
            return api.CompareResponse(comparison=comparison_message(comparison, request.language))

        await self._fair_play.check(call.caller.id)
        return await self._workers.run(work, call.caller.id, Priority.ADVICE, deadline_of(call))

    async def ChooseMove(
        self, request: computer_pb2.ChooseMoveRequest, call: Call
    ) -> computer_pb2.ChooseMoveResponse:
        with _refusing(Reason.INVALID_TERMS):
            level = level_from_proto(request.level)
        if not request.account_id:
            raise Refused(Reason.MALFORMED_REQUEST, "Name the account that pays for the move.")

        def work(should_stop: ShouldStop) -> tuple[Move, float]:
            answer_at = time.monotonic() + THINKING_SECONDS[level]
            stop_at = answer_at - THINKING_SECONDS[level] * _LAST_ROUND_SHARE
            info_set = _info_set(request.view, np.random.default_rng())  # Nobody can foresee it.
            if not info_set.hand.legal_moves:
                raise Refused(Reason.NOT_YOUR_TURN, "That seat is not to act.")
            style = STYLES[level]._replace(searches=False) if should_stop() else STYLES[level]
            move = choose_move(info_set, style, lambda: should_stop() or time.monotonic() > stop_at)
            return move, answer_at

        deadline = deadline_of(call)
        move, answer_at = await self._workers.run(
            work, request.account_id, Priority.COMPUTER_MOVE, deadline
        )
        await asyncio.sleep(min(answer_at, deadline) - time.monotonic())
        return computer_pb2.ChooseMoveResponse(move=move_to_proto(move))

    async def ReviewMatch(
        self, request: api.ReviewMatchRequest, call: Call
    ) -> api.ReviewMatchResponse:
        await self._fair_play.check(call.caller.id)  # A record can be written for a live hand.
        share = review_share(self._workers, call)
        reviewer = await Reviewer.of(request.record_json, share, Judgements())
        return await reviewer.whole(request.language)

    async def GetOdds(self, request: api.GetOddsRequest, call: Call) -> api.GetOddsResponse:
        with _refusing(Reason.INVALID_TERMS):
            rules = game_pb2.Rules(variant=request.variant)
            rules.MergeFrom(request.rules)
            variant = rules_from_proto(rules).amended_variant
        with _refusing(Reason.IMPOSSIBLE_VIEW):
            if request.hand or request.lead:
                await self._fair_play.check(call.caller.id)
                hand = distinct([card_from_proto(card) for card in request.hand])
                lead = distinct([card_from_proto(card) for card in request.lead])
                odds = odds_for(variant, hand, card_from_proto(request.trump_card), lead)
            else:
                odds = usual_odds(variant)
        leads = [api.LeadOdds(lead=lead, beaten=beaten) for lead, beaten in odds.beaten.items()]
        return api.GetOddsResponse(total=odds.total, leads=leads)

    async def _advise(self, view: game_pb2.View, call: Call, is_noted: bool = False) -> api.Advice:
        """A stream follows a table, and its views are far too many to note."""

        def work(should_stop: ShouldStop) -> api.Advice:
            info_set = _info_set(view)
            if is_noted:
                self._questions.note(info_set.view, call.caller)
            return advice_message(*advise_with_verdicts(info_set, should_stop))

        with timing_advice():
            await self._fair_play.check(call.caller.id)
            return await self._workers.run(work, call.caller.id, Priority.ADVICE, deadline_of(call))


def review_share(workers: Workers, call: Call) -> Share:
    return Share(workers, call.caller.id, deadline_of(call, _SUMMING_UP_SECONDS))


def deadline_of(call: Call, answering_seconds: float = _ANSWERING_SECONDS) -> float:
    """When to stop working, leaving time for the answer to travel."""
    left = call.context.time_remaining()
    if left is None:
        return math.inf
    return time.monotonic() + left - max(min(answering_seconds, left / 2), min(left / 10, 1))


def _info_set(view: game_pb2.View, rng: np.random.Generator | None = None) -> InfoSet:
    try:
        if view.HasField("hand_result") or view.HasField("match_result"):
            raise NothingToJudge("The hand is over.")
        return InfoSet(view_from_proto(view), model.load(), rng)
    except RulesError as error:
        reason = Reason.HAND_OVER if isinstance(error, NothingToJudge) else Reason.IMPOSSIBLE_VIEW
        raise Refused(reason, str(error)) from None


def _moves_to_compare(request: api.CompareRequest, info_set: InfoSet) -> tuple[Move, Move | None]:
    try:
        move = move_from_proto(request.move, info_set.seat)
        other = move_from_proto(request.other, info_set.seat) if request.HasField("other") else None
        check_moves(info_set, move, other)
    except IllegalMove as error:
        raise Refused(Reason[error.offence.name], str(error)) from None
    except RulesError as error:
        raise Refused(Reason.MALFORMED_MOVE, str(error)) from None
    return move, other


@contextmanager
def _refusing(reason: Reason) -> Iterator[None]:
    try:
        yield
    except RulesError as error:
        raise Refused(reason, str(error)) from None
