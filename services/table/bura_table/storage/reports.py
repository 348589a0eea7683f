"""Players' reports, which the players service keeps."""

import grpc

from bura.internal.v1 import moderation_pb2 as api
from bura.internal.v1 import moderation_pb2_grpc
from bura.v1.admin_pb2 import ListReportsRequest, ListReportsResponse, Report
from bura_serving.auth.peers import Peer, Request, Response
from bura_serving.auth.tokens import Identity, Role
from bura_serving.redis.store_watch import StoreWatch
from bura_serving.refusals import Reason, players_unavailable

_TIMEOUT_SECONDS = 5
_PASSED_ON = (
    Reason.TOO_MANY_REPORTS,
    Reason.MALFORMED_REQUEST,
    Reason.WRONG_STORE,
    Reason.OPERATOR_NEEDED,
)


class Reports:
    def __init__(self, players: Peer, watch: StoreWatch) -> None:
        self._watch = watch
        self._players = players
        self._stub = moderation_pb2_grpc.ModerationServiceStub(players.channel)

    async def add(self, report: Report) -> None:
        if not self._watch.is_own_store:
            raise players_unavailable()
        await self._call(self._stub.StoreReport, api.StoreReportRequest(report=report))

    async def page(self, query: ListReportsRequest) -> ListReportsResponse:
        return (await self._call(self._stub.ReadReports, api.ReadReportsRequest(query=query))).page

    async def dismiss(self, report_id: str, caller: Identity, reason: str) -> bool:
        """Returns whether there was such a report."""
        request = api.DeleteReportRequest(
            id=report_id,
            operator=caller.id,
            reason=reason,
            by_moderator=caller.role is Role.MODERATOR,
        )
        return not (await self._call(self._stub.DeleteReport, request)).not_found

    async def _call(
        self, method: grpc.aio.UnaryUnaryMultiCallable[Request, Response], request: Request
    ) -> Response:
        return await self._players.call(
            method, request, _TIMEOUT_SECONDS, players_unavailable, *_PASSED_ON
        )
