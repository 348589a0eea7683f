"""A table's review: from the players service, or else made now and left there."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from bura.internal.v1.trainer_data_pb2 import SeatFindings, StoreReviewRequest
from bura.v1.coach_pb2 import ReviewMatchResponse
from bura.v1.replay_pb2 import GetReviewResponse
from bura_coach.engine.reviewing.review import Review
from bura_coach.trainer.api.tallies import seat_findings
from bura_coach.trainer.findings import findings_of
from bura_coach.trainer.peers import TrainerData
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Refused

ReviewMatch = Callable[[str, Call], Awaitable[tuple[Review, ReviewMatchResponse]]]


class Reviews:
    """Only a record that the tables gave is ever reviewed here, so no client can plant a review."""

    def __init__(self, review: ReviewMatch, store: TrainerData) -> None:
        self._review = review
        self._store = store
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def of(self, table_id: str, record_json: str, call: Call) -> GetReviewResponse:
        """While the players service is away, a review is made anew and not kept."""
        # A match's players all ask as it ends. The others wait for the first one's review.
        async with self._locks.setdefault(table_id, asyncio.Lock()):
            if kept := await self._kept_or_made(table_id, record_json, call):
                return kept
        _, message = await self._review(record_json, call)
        return GetReviewResponse(review=message)

    async def _kept_or_made(
        self, table_id: str, record_json: str, call: Call
    ) -> GetReviewResponse | None:
        try:
            stored = await self._store.review(table_id)
        except Refused:
            return None
        if stored:
            return GetReviewResponse(review=stored, kept=True)
        review, message = await self._review(record_json, call)
        response = GetReviewResponse(review=message)
        if message.complete:
            seats = await asyncio.to_thread(_findings_by_seat, table_id, review)
            with suppress(Refused):
                storing = StoreReviewRequest(table_id=table_id, review=message, seats=seats)
                response.kept = await self._store.store_review(storing)
        return response


def _findings_by_seat(table_id: str, review: Review) -> list[SeatFindings]:
    findings = (findings_of(review.decisions, each.seat) for each in review.seats)
    return [seat_findings(table_id, each) for each in findings]
