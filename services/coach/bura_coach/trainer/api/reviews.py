"""A table's review: from the players service, or else made now and left there."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from weakref import WeakValueDictionary

from bura.internal.v1.trainer_data_pb2 import StoreFindingsRequest, StoreReviewRequest
from bura.v1.coach_pb2 import ReviewMatchResponse
from bura.v1.replay_pb2 import GetReviewResponse, StreamReviewResponse
from bura_coach.comparison_messages import retell
from bura_coach.engine.reviewing.review import Judgements
from bura_coach.engine.reviewing.version import coach_version
from bura_coach.review_messages import comparisons_in
from bura_coach.reviewer import Reviewer
from bura_coach.servicer import review_share
from bura_coach.trainer.api.tallies import seat_findings
from bura_coach.trainer.findings import findings_of
from bura_coach.trainer.peers import TrainerData
from bura_coach.workers.pool import Workers
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused


class Reviews:
    """Only a record that the tables gave is ever kept, so no client can plant a review.

    While the players service is away, a review is made anew and not kept.
    """

    def __init__(self, workers: Workers, store: TrainerData) -> None:
        self._workers = workers
        self._store = store
        self._under_way: WeakValueDictionary[str, Judgements] = WeakValueDictionary()

    async def stream(
        self, table_id: str, record_json: str, first_seat: int | None, language: str, call: Call
    ) -> AsyncGenerator[StreamReviewResponse, None]:
        """`table_id` is empty for a client's record. With no first seat, only the end is sent."""
        judgements, kept = self._judgements(table_id), None
        with suppress(Refused):
            kept = await self._store.review(table_id) if table_id else None
        if kept and kept.coach_version == coach_version():
            yield StreamReviewResponse(done=await _retold(kept, language))
            return
        try:
            reviewer = await self._reviewer(record_json, judgements, call)
            if first_seat is not None:
                async with aclosing(reviewer.hands(first_seat, language)) as hands:
                    async for hand in hands:
                        yield StreamReviewResponse(hand=hand)
            done = GetReviewResponse(review=await reviewer.whole(language))
        except Refused as refusal:
            if not (kept and refusal.reason is Reason.COACH_FULL):
                raise
            done = GetReviewResponse()
        if table_id and done.review.complete:
            with suppress(Refused):
                done.kept = await self._store.store_review(
                    _to_keep(table_id, reviewer, done.review)
                )
        elif kept:
            done = await _retold(kept, language)
        yield StreamReviewResponse(done=done)

    async def add_to_progress(self, table_id: str, record_json: str, seat: int, call: Call) -> bool:
        reviewer = await self._reviewer(record_json, self._judgements(table_id), call)
        choices = reviewer.choices_of(seat)
        decisions = await reviewer.judge(choices)
        if len(decisions) < len(choices):
            return False
        findings = seat_findings(table_id, findings_of(decisions, seat))
        return await self._store.store_findings(
            StoreFindingsRequest(
                table_id=table_id, seat=seat, findings=findings, coach_version=coach_version()
            )
        )

    def _judgements(self, table_id: str) -> Judgements:
        """A match's players all ask as it ends. They share the work, each in its own account's
        turns, so one that is slow or gone holds nobody up."""
        return self._under_way.setdefault(table_id, Judgements()) if table_id else Judgements()

    async def _reviewer(self, record_json: str, judgements: Judgements, call: Call) -> Reviewer:
        share = review_share(self._workers, call)
        return await Reviewer.of(record_json, share, judgements)


def _to_keep(table_id: str, reviewer: Reviewer, review: ReviewMatchResponse) -> StoreReviewRequest:
    """Without the comparisons' sentences, since the next reader may want another language."""
    decisions = reviewer.decisions
    seats = [seat_findings(table_id, findings_of(decisions, each.seat)) for each in review.seats]
    request = StoreReviewRequest(table_id=table_id, review=review, seats=seats)
    for comparison in comparisons_in(request.review):
        comparison.text = comparison.chances_text = ""
        for cause in (*comparison.causes, *comparison.gives_up):
            cause.text = ""
    return request


async def _retold(kept: ReviewMatchResponse, language: str) -> GetReviewResponse:
    for comparison in comparisons_in(kept):
        retell(comparison, language)
        await asyncio.sleep(0)  # A long match has enough of them to hold up other calls.
    is_outdated = kept.coach_version != coach_version()
    return GetReviewResponse(review=kept, kept=True, outdated=is_outdated)
