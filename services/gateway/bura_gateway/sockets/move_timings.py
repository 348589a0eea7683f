"""Timing the moves of one `Play` stream as its player feels them, from frame to frame."""

from bura.v1 import table_pb2
from bura_gateway import metrics
from bura_gateway.errors import status_name
from bura_gateway.metering import Payer
from bura_serving.calls.limits import MAX_REQUEST_ID_LENGTH
from bura_serving.timing import Timing

_MOST_TIMED = 16
"""A player has one move on its way at a time."""


class MoveTimings:
    def __init__(self, payer: Payer, traceparent: str) -> None:
        self._payer = payer
        self._traceparent = traceparent
        self._table_id = ""
        self._unanswered: dict[str, Timing] = {}

    def __bool__(self) -> bool:
        return bool(self._unanswered)

    def note_request(self, request: table_pb2.PlayRequest) -> None:
        """While tracing, it sets the request's `traceparent`."""
        request_id = request.move.request_id
        self._table_id = self._table_id or request.subscribe.table_id[:MAX_REQUEST_ID_LENGTH]
        is_new = 0 < len(request_id) <= MAX_REQUEST_ID_LENGTH and request_id not in self._unanswered
        if is_new and len(self._unanswered) < _MOST_TIMED:
            traceparent = request.traceparent or self._traceparent
            ids = {"table_id": self._table_id, "account_id": self._payer.account_id}
            timing = Timing("move", "move", traceparent, request_id=request_id, **ids)
            self._unanswered[request_id] = timing
            if timing.span:
                request.traceparent = timing.span.traceparent

    def note_response(self, response: table_pb2.PlayResponse) -> None:
        refusal = response.refusal
        if timing := self._unanswered.pop(response.accepted.request_id or refusal.request_id, None):
            metrics.MOVE_SECONDS.observe(timing.end(status_name(refusal), refusal.reason))

    def close(self) -> None:
        while self._unanswered:
            metrics.MOVE_SECONDS.observe(self._unanswered.popitem()[1].end("CANCELLED"))
