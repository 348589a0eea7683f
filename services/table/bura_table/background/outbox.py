"""Delivers each result to the matchmaker at least once. `Relay` serves other consumers."""

import time

import grpc
import structlog
from google.protobuf.message import DecodeError

from bura.internal.v1 import results_pb2, results_pb2_grpc
from bura_serving.auth.peers import Peer
from bura_serving.runtime.tasks import report_failure
from bura_table import metrics
from bura_table.storage.store import TableStore

log = structlog.get_logger()

_TIMEOUT_SECONDS = 2.5
_LAG_WINDOW_SECONDS = 10


class Outbox:
    def __init__(self, store: TableStore, matchmaker: Peer) -> None:
        self._store = store
        self._matchmaker = matchmaker
        self._results = results_pb2_grpc.ResultsServiceStub(matchmaker.channel)
        self._lag, self._lag_seen_at = 0.0, 0.0
        metrics.OUTBOX_LAG.set_function(self._recent_lag)

    async def deliver(self, shard: int, result: bytes) -> None:
        try:
            request = results_pb2.RecordResultRequest.FromString(result)
        except DecodeError as error:  # The matchmaker's own check of its bookings frees the seats.
            report_failure(error, shard=shard)
            await self._store.mark_delivered(shard, result)
            return
        try:
            await self._results.RecordResult(
                request, metadata=self._matchmaker.metadata, timeout=_TIMEOUT_SECONDS
            )
        except grpc.RpcError:  # It stays in the outbox, and is retried when its lease expires.
            if (lag := time.time() - request.match.finished_at.seconds) >= self._recent_lag():
                self._lag, self._lag_seen_at = lag, time.monotonic()
        else:
            log.info("result delivered", table_id=request.match.table.id)
            await self._store.mark_delivered(shard, result)

    def _recent_lag(self) -> float:
        return self._lag if time.monotonic() - self._lag_seen_at < _LAG_WINDOW_SECONDS else 0
