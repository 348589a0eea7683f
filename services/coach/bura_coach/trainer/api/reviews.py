"""A table's review: from the archive, or else made now and left there."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

from bura.internal.v1.trainer_data_pb2 import StoreReviewRequest
from bura.v1.coach_pb2 import Decision, Label, ReviewMatchRequest, ReviewMatchResponse
from bura.v1.replay_pb2 import GetReviewResponse
from bura_coach.engine import judging
from bura_coach.trainer.api.tallies import seat_findings
from bura_coach.trainer.findings import Judged, findings_of
from bura_coach.trainer.peers import Archive
from bura_coach.workers import Priority, Workers
from bura_rules.moves import STAKE_VERBS
from bura_rules.replay import replay_json
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Refused
from bura_wire.cards import move_from_proto

ReviewMatch = Callable[[ReviewMatchRequest, Call], Awaitable[ReviewMatchResponse]]


class Reviews:
    """Only a record that the tables gave is ever reviewed here, so no client can plant a review."""

    def __init__(self, review: ReviewMatch, workers: Workers, archive: Archive | None) -> None:
        self._review = review
        self._workers = workers
        self._archive = archive
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def of(self, table_id: str, record_json: str, call: Call) -> GetReviewResponse:
        """While the archive is away, it is as if there were none."""
        request = ReviewMatchRequest(record_json=record_json)
        if self._archive:
            # A match's players all ask as it ends. The others wait for the first one's review.
            async with self._locks.setdefault(table_id, asyncio.Lock()):
                if kept := await self._through(self._archive, table_id, request, call):
                    return kept
        return GetReviewResponse(review=await self._review(request, call))

    async def _through(
        self, archive: Archive, table_id: str, request: ReviewMatchRequest, call: Call
    ) -> GetReviewResponse | None:
        try:
            review = await archive.review(table_id)
        except Refused:
            return None
        if review:
            return GetReviewResponse(review=review, kept=True)
        response = GetReviewResponse(review=await self._review(request, call))
        if response.review.complete:
            with suppress(Refused):
                storing = await self._with_findings(table_id, request.record_json, response.review)
                response.kept = await archive.store_review(storing)
        return response

    async def _with_findings(
        self, table_id: str, record_json: str, review: ReviewMatchResponse
    ) -> StoreReviewRequest:
        run = partial(self._workers.run, priority=Priority.REVIEW, deadline=math.inf)
        turns = await run(lambda _: list(judging.turns_of(replay_json(record_json).record)))
        judged = []
        for turn, decision in zip(turns, review.decisions, strict=True):
            each = _judged(turn, decision)
            if each.best.verb in STAKE_VERBS and turn.move.verb not in STAKE_VERBS:
                # The review gives one figure for the missed raise and the card together.
                again = await run(partial(judging.judge, turn))
                each = each._replace(in_play=again.lost_in_play, in_stakes=again.lost_in_stakes)
            judged.append(each)
        findings = (findings_of(judged, seat.seat) for seat in review.seats)
        seats = await asyncio.to_thread(list, map(partial(seat_findings, table_id), findings))
        return StoreReviewRequest(table_id=table_id, review=review, seats=seats)


def _judged(turn: judging.PlayedTurn, decision: Decision) -> Judged:
    label = judging.Label.__members__.get(Label.Name(decision.label).removeprefix("LABEL_"))
    best, lost = move_from_proto(decision.best, turn.move.seat), decision.given_away
    in_stakes = lost if turn.move.verb in STAKE_VERBS else 0
    return Judged(turn, best, lost - in_stakes, in_stakes, label)
