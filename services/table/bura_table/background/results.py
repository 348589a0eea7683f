"""The matchmaker as a consumer of finished matches: it frees seats, and scores tournaments."""

import structlog

from bura.internal.v1 import results_pb2, results_pb2_grpc
from bura_serving.auth.peers import Peer
from bura_serving.refusals import Reason, Refused
from bura_table.domain.state import TableState
from bura_table.live.live_table import LiveTable
from bura_table.wire.messages import finished_match, unknown_table_cancelled

log = structlog.get_logger()

_TIMEOUT_SECONDS = 2.5


class MatchmakerConsumer:
    name = "matchmaker"

    def __init__(self, matchmaker: Peer) -> None:
        self._matchmaker = matchmaker
        self._stub = results_pb2_grpc.ResultsServiceStub(matchmaker.channel)

    def wants(self, final: TableState | None) -> bool:
        return True

    async def receive(self, table: LiveTable, final: TableState | None) -> float:
        match = finished_match(final) if final else unknown_table_cancelled(table.keys.id)
        request = results_pb2.RecordResultRequest(match=match)
        await self._matchmaker.call(self._stub.RecordResult, request, _TIMEOUT_SECONDS, _away)
        log.info("result delivered", table_id=table.keys.id)
        return 0


def _away() -> Refused:
    return Refused(Reason.TABLES_UNAVAILABLE, "The matchmaker cannot be reached just now.")
