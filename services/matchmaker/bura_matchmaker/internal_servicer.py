"""ResultsService, AccessService and LivePlayService, of bura.internal.v1."""

from collections.abc import AsyncIterator

import structlog

from bura.internal.v1 import access_pb2, live_play_pb2, results_pb2
from bura.internal.v1.feed_pb2 import ListChangesResponse
from bura.v1 import admin_pb2
from bura_matchmaker.bookings.rated_tables import rated_tables
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.context import Context
from bura_matchmaker.lobby.wiring import LobbyFeature
from bura_matchmaker.tournaments.wiring import TournamentsFeature
from bura_serving.auth.tokens import Role
from bura_serving.calls.cancellation import uninterrupted
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Api, Call
from bura_serving.refusals import Reason, Refused

log = structlog.get_logger()


class InternalServicer:
    def __init__(
        self,
        context: Context,
        bookings: BookingStore,
        tournaments: TournamentsFeature,
        lobby: LobbyFeature,
    ) -> None:
        self._redis = context.redis
        self._audit = context.audit
        self._bookings = bookings
        self._tournaments = tournaments
        self._lobby = lobby
        self.apis = [
            Api(service, self, Role.SERVICE)
            for file in (results_pb2, access_pb2, live_play_pb2)
            for service in file.DESCRIPTOR.services_by_name.values()
        ]

    async def RecordResult(
        self, request: results_pb2.RecordResultRequest, call: Call
    ) -> results_pb2.RecordResultResponse:
        match = request.match
        is_unknown = not match.table.players  # Its whole log was damaged.
        if is_unknown and (booking := await self._bookings.booking_of(match.table.id)):
            match.table.CopyFrom(booking.as_table())
        if match.table.HasField("tournament"):
            await self._tournaments.store.count(match)
        else:
            await self._bookings.release(match.table.id, match.result)
        return results_pb2.RecordResultResponse()

    async def NoteTurnAlerts(
        self, request: results_pb2.NoteTurnAlertsRequest, call: Call
    ) -> results_pb2.NoteTurnAlertsResponse:
        await self._bookings.note_turn_alerts(request.tables)
        return results_pb2.NoteTurnAlertsResponse()

    async def ListRatedTables(
        self, request: access_pb2.ListRatedTablesRequest, call: Call
    ) -> access_pb2.ListRatedTablesResponse:
        return await rated_tables(self._redis, request.cursor)

    async def ClaimRedis(
        self, request: live_play_pb2.ClaimRedisRequest, call: Call
    ) -> live_play_pb2.ClaimRedisResponse:
        watch = self._redis.watch
        if request.was_paired:
            await watch.check_store(ListChangesResponse(store_id=request.store_id))
            held = request.store_id if watch.is_own_store else ""
        else:
            held = await watch.claim_store(request.store_id, request.replace)
        return live_play_pb2.ClaimRedisResponse(store_id=held)

    async def RemoveAccount(
        self, request: live_play_pb2.RemoveAccountRequest, call: Call
    ) -> live_play_pb2.RemoveAccountResponse:
        table_ids = await self._lobby.removal.check(request.account_id)
        return live_play_pb2.RemoveAccountResponse(table_ids=sorted(table_ids))

    async def ReadSeats(
        self, request: live_play_pb2.ReadSeatsRequest, call: Call
    ) -> live_play_pb2.ReadSeatsResponse:
        bookings = await self._bookings.bookings_of(request.account_id)
        return live_play_pb2.ReadSeatsResponse(tables=[each.as_listed() for each in bookings])

    async def ReadTables(
        self, request: live_play_pb2.ReadTablesRequest, call: Call
    ) -> live_play_pb2.ReadTablesResponse:
        tables, token = await self._bookings.listed(Page.asked_for(request.query))
        page = admin_pb2.ListTablesResponse(tables=tables, next_page_token=token)
        return live_play_pb2.ReadTablesResponse(page=page)

    async def StoreMaintenance(
        self, request: live_play_pb2.StoreMaintenanceRequest, call: Call
    ) -> live_play_pb2.StoreMaintenanceResponse:
        is_on, notice = request.maintenance.on, request.maintenance.notice

        async def store() -> None:
            await self._bookings.set_maintenance(notice if is_on else None)
            log.info("maintenance set", operator=request.operator, on=is_on)
            detail = f"on {notice}".strip() if is_on else "off"
            await self._audit.record(request.operator, "maintenance", detail=detail)

        await uninterrupted(store())
        activity = await self._lobby.store.activity()
        return live_play_pb2.StoreMaintenanceResponse(live_tables=activity.live_tables)

    async def ReadActivity(
        self, request: live_play_pb2.ReadActivityRequest, call: Call
    ) -> live_play_pb2.ReadActivityResponse:
        activity, online = await self._lobby.store.activity_and_online()
        return live_play_pb2.ReadActivityResponse(activity=activity, players_online=online)

    async def Disqualify(
        self, request: live_play_pb2.DisqualifyRequest, call: Call
    ) -> live_play_pb2.DisqualifyResponse:
        organiser = self._tournaments.organiser
        try:
            await organiser.set_disqualified(request.tournament_id, request.account_id, True)
        except Refused as refusal:
            if refusal.reason not in (Reason.TOURNAMENT_NOT_FOUND, Reason.ACCOUNT_NOT_FOUND):
                raise
        return live_play_pb2.DisqualifyResponse()

    async def ExportTournaments(
        self, request: live_play_pb2.ExportTournamentsRequest, call: Call
    ) -> AsyncIterator[live_play_pb2.ExportTournamentsResponse]:
        await self._tournaments.schedule.reconcile()  # Redis may just have lost some.
        async for tournament in self._tournaments.views.all_of(request.account_id):
            yield live_play_pb2.ExportTournamentsResponse(tournament=tournament)
