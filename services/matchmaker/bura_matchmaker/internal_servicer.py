"""ResultsService, AccessService and AuditingService, of bura.internal.v1."""

from bura.internal.v1 import access_pb2, auditing_pb2, results_pb2
from bura.v1 import standings_pb2
from bura_matchmaker.accounts.revocations import RevocationList
from bura_matchmaker.pairing.store import PairingStore
from bura_matchmaker.standings.standings import Standings
from bura_matchmaker.tournaments.store import TournamentStore
from bura_serving.calls.audit import AuditLog
from bura_serving.calls.rpc import Call


class InternalServicer:
    def __init__(
        self,
        standings: Standings,
        pairing: PairingStore,
        revocations: RevocationList,
        audit: AuditLog,
        tournaments: TournamentStore,
    ) -> None:
        self._tournaments = tournaments
        self._audit = audit
        self._standings = standings
        self._pairing = pairing
        self._revocations = revocations

    async def RecordResult(
        self, request: results_pb2.RecordResultRequest, call: Call
    ) -> results_pb2.RecordResultResponse:
        await self._record(request.match)
        return results_pb2.RecordResultResponse()

    async def NoteTurnAlerts(
        self, request: results_pb2.NoteTurnAlertsRequest, call: Call
    ) -> results_pb2.NoteTurnAlertsResponse:
        await self._pairing.summon(request.tables)
        return results_pb2.NoteTurnAlertsResponse()

    async def ListRevocations(
        self, request: access_pb2.ListRevocationsRequest, call: Call
    ) -> access_pb2.ListRevocationsResponse:
        return await self._revocations.since(request.cursor)

    async def CheckRatedSeat(
        self, request: access_pb2.CheckRatedSeatRequest, call: Call
    ) -> access_pb2.CheckRatedSeatResponse:
        bookings = await self._pairing.bookings_of(request.account_id)
        is_seated = any(each.terms.forbids_help for each in bookings)
        return access_pb2.CheckRatedSeatResponse(seated=is_seated)

    async def RecordActions(
        self, request: auditing_pb2.RecordActionsRequest, call: Call
    ) -> auditing_pb2.RecordActionsResponse:
        await self._audit.add(request.entries)
        return auditing_pb2.RecordActionsResponse()

    async def _record(self, match: standings_pb2.FinishedMatch) -> None:
        await self._standings.record(match)
        is_unknown = not match.table.players  # Its whole log was damaged.
        if is_unknown and (booking := await self._pairing.booking_of(match.table.id)):
            match.table.CopyFrom(booking.as_table())
        if match.table.HasField("tournament"):
            await self._tournaments.count(match)
        else:
            await self._pairing.release(match.table.id, match.result)
