"""Counting, timing and logging how a relayed call ends."""

import structlog

from bura.v1.refusal_pb2 import Refusal
from bura_gateway import metrics
from bura_gateway.errors import code_of, status_name
from bura_gateway.metering import current_payer
from bura_serving.timing import Timing

log = structlog.get_logger()


class RelayedCall:
    """One that is closed with no end noted was given up by its caller."""

    def __init__(self, method: str, timing: Timing | None = None) -> None:
        self._method = method
        self._timing = timing
        self._outcome = "CANCELED"

    def note_answer(self, code: str = "OK", reason: str = "") -> None:
        """A stream is timed until its first message."""
        if self._timing:
            self._timing.note_account(current_payer.get().account_id)
            self._timing.end(code, reason)
            self._timing = None

    def note_end(self, refusal: Refusal | None = None) -> None:
        self._outcome = code_of(refusal).name if refusal else "OK"
        self.note_answer(*((status_name(refusal), refusal.reason) if refusal else ()))

    def close(self) -> None:
        self.note_answer("CANCELLED")
        metrics.CALLS.labels(self._method, self._outcome).inc()
        log.debug("call relayed", method=self._method, code=self._outcome)
