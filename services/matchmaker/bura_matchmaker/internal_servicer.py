"""ResultsService, AccessService and AuditingService, of bura.internal.v1."""

from bura_players.accounts.revocations import RevocationList

from bura.internal.v1 import access_pb2, auditing_pb2, results_pb2
from bura_matchmaker.lasting import LastingData
from bura_matchmaker.lobby.live_play import LivePlay
from bura_matchmaker.standings.standings import Standings
from bura_serving.auth.tokens import Role
from bura_serving.calls.audit import AuditLog
from bura_serving.calls.rpc import Api, Call


class InternalServicer:
    def __init__(
        self,
        standings: Standings,
        live_play: LivePlay,
        revocations: RevocationList,
        audit: AuditLog,
    ) -> None:
        self._audit = audit
        self._standings = standings
        self._live_play = live_play
        self._revocations = revocations

    async def RecordResult(
        self, request: results_pb2.RecordResultRequest, call: Call
    ) -> results_pb2.RecordResultResponse:
        await self._standings.record(request.match)
        await self._live_play.free_seats(request.match)
        return results_pb2.RecordResultResponse()

    async def NoteTurnAlerts(
        self, request: results_pb2.NoteTurnAlertsRequest, call: Call
    ) -> results_pb2.NoteTurnAlertsResponse:
        await self._live_play.note_turn_alerts(request.tables)
        return results_pb2.NoteTurnAlertsResponse()

    async def ListRevocations(
        self, request: access_pb2.ListRevocationsRequest, call: Call
    ) -> access_pb2.ListRevocationsResponse:
        return await self._revocations.since(request.cursor)

    async def CheckRatedSeat(
        self, request: access_pb2.CheckRatedSeatRequest, call: Call
    ) -> access_pb2.CheckRatedSeatResponse:
        is_seated = await self._live_play.is_help_forbidden(request.account_id)
        return access_pb2.CheckRatedSeatResponse(seated=is_seated)

    async def RecordActions(
        self, request: auditing_pb2.RecordActionsRequest, call: Call
    ) -> auditing_pb2.RecordActionsResponse:
        await self._audit.add(request.entries)
        return auditing_pb2.RecordActionsResponse()


def internal_apis(data: LastingData, live_play: LivePlay) -> list[Api]:
    servicer = InternalServicer(data.standings, live_play, data.revocations, data.audit)
    services = (
        results_pb2.DESCRIPTOR.services_by_name["ResultsService"],
        access_pb2.DESCRIPTOR.services_by_name["AccessService"],
        auditing_pb2.DESCRIPTOR.services_by_name["AuditingService"],
    )
    return [Api(each, servicer, Role.SERVICE) for each in services]
