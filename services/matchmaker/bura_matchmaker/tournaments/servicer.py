"""bura.v1.TournamentService."""

import time
from collections.abc import AsyncIterator

from bura.v1 import tournament_pb2 as api
from bura_matchmaker.presence.notifications import Notifications
from bura_matchmaker.presence.presence import Presence
from bura_matchmaker.tournaments.organiser import Organiser
from bura_matchmaker.tournaments.views import Views
from bura_matchmaker.tournaments.watchers import TICK_SECONDS, StandingsWatchers
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call
from bura_serving.calls.tournament_lists import PUBLIC
from bura_serving.refusals import Reason, Refused
from bura_wire.times import time_to_proto

TOKEN_OPTIONAL = frozenset({"ListTournaments"})


class TournamentServicer:
    def __init__(
        self,
        organiser: Organiser,
        views: Views,
        watchers: StandingsWatchers,
        notifications: Notifications,
        presence: Presence,
    ) -> None:
        self._organiser = organiser
        self._views = views
        self._watchers = watchers
        self._notifications = notifications
        self._presence = presence

    async def CreateTournament(
        self, request: api.CreateTournamentRequest, call: Call
    ) -> api.CreateTournamentResponse:
        made = await self._organiser.create(request.options, call.caller, request.request_id)
        return api.CreateTournamentResponse(tournament=made)

    async def CancelTournament(
        self, request: api.CancelTournamentRequest, call: Call
    ) -> api.CancelTournamentResponse:
        cancelled = await self._organiser.cancel_own(request.tournament, call.caller.id)
        return api.CancelTournamentResponse(tournament=cancelled)

    async def ListTournaments(
        self, request: api.ListTournamentsRequest, call: Call
    ) -> api.ListTournamentsResponse:
        if request.own and not call.caller.id:
            raise Refused(Reason.TOKEN_MISSING, "Sign in to list your own tournaments.")
        name = call.caller.id if request.own else PUBLIC
        found, token = await self._views.listed(name, request.filter, Page.asked_for(request))
        return api.ListTournamentsResponse(
            tournaments=found, next_page_token=token, now=time_to_proto(time.time())
        )

    async def GetTournament(
        self, request: api.GetTournamentRequest, call: Call
    ) -> api.GetTournamentResponse:
        view = await self._views.get(request.query, call.caller.id)
        return api.GetTournamentResponse(view=view)

    async def WatchTournament(
        self, request: api.WatchTournamentRequest, call: Call
    ) -> AsyncIterator[api.WatchTournamentResponse]:
        account_id, is_notified = call.caller.id, False
        with (
            self._presence.holding(account_id),
            self._notifications.subscribe(account_id) as waiter,
        ):
            watcher = await self._watchers.watch(request.query, account_id)
            while True:
                if view := await watcher.change(is_notified):
                    yield api.WatchTournamentResponse(view=view)
                if watcher.is_over:
                    return
                is_notified = await waiter.wait(TICK_SECONDS)

    async def JoinTournament(
        self, request: api.JoinTournamentRequest, call: Call
    ) -> api.JoinTournamentResponse:
        entry = await self._organiser.join(request.tournament, call.caller, request.partner_code)
        return api.JoinTournamentResponse(entry=entry)

    async def PauseEntry(
        self, request: api.PauseEntryRequest, call: Call
    ) -> api.PauseEntryResponse:
        entry = await self._organiser.pause(request.tournament, call.caller.id)
        return api.PauseEntryResponse(entry=entry)
