"""A table's review: from the players service, or else made now and left there."""

from contextlib import suppress
from weakref import WeakValueDictionary

from bura.internal.v1.trainer_data_pb2 import StoreReviewRequest
from bura.v1.replay_pb2 import GetReviewResponse
from bura_coach.engine.knowledge.beliefs import ShouldStop
from bura_coach.engine.reviewing.review import Judgements
from bura_coach.servicer import deadline_of, review_steps
from bura_coach.trainer.api.tallies import seat_findings
from bura_coach.trainer.findings import findings_of
from bura_coach.trainer.peers import TrainerData
from bura_coach.workers.fair_queue import Priority
from bura_coach.workers.pool import Steps, Workers
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Refused


class Reviews:
    """Only a record that the tables gave is ever reviewed here, so no client can plant a review."""

    def __init__(self, workers: Workers, store: TrainerData) -> None:
        self._workers = workers
        self._store = store
        self._under_way: WeakValueDictionary[str, Judgements] = WeakValueDictionary()

    async def of(self, table_id: str, record_json: str, call: Call) -> GetReviewResponse:
        """While the players service is away, a review is made anew and not kept."""
        # A match's players all ask as it ends. They share the work, each in its own account's
        # turns, so one that is slow or gone holds nobody up.
        judgements = self._under_way.setdefault(table_id, Judgements())
        with suppress(Refused):
            if stored := await self._store.review(table_id):
                return GetReviewResponse(review=stored, kept=True)

        def work(should_stop: ShouldStop) -> Steps[StoreReviewRequest]:
            review, message = yield from review_steps(record_json, judgements, should_stop)
            findings = (findings_of(review.decisions, each.seat) for each in review.seats)
            seats = [seat_findings(table_id, each) for each in findings]
            return StoreReviewRequest(table_id=table_id, review=message, seats=seats)

        made = await self._workers.run_in_steps(
            work, call.caller.id, Priority.REVIEW, deadline_of(call)
        )
        response = GetReviewResponse(review=made.review)
        if made.review.complete:
            with suppress(Refused):
                response.kept = await self._store.store_review(made)
        return response
