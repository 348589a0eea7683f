"""bura.v1.TournamentAdminService. No cancellation parts a change from its audit entry."""

from bura.v1 import tournament_pb2 as api
from bura_matchmaker.tournaments.organiser import Organiser
from bura_matchmaker.tournaments.views import OPERATOR, Views
from bura_serving.calls.audit import AuditLog, reason_given, with_reason
from bura_serving.calls.cancellation import uninterrupted
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call
from bura_serving.calls.tournament_lists import ALL


class TournamentAdminServicer:
    def __init__(self, organiser: Organiser, views: Views, audit: AuditLog) -> None:
        self._organiser = organiser
        self._views = views
        self._audit = audit

    async def ScheduleTournament(
        self, request: api.ScheduleTournamentRequest, call: Call
    ) -> api.ScheduleTournamentResponse:
        async def schedule() -> api.Tournament:
            made = await self._organiser.create(
                request.options,
                call.caller,
                request.request_id,
                request.repeat_seconds,
                request.time_zone,
            )
            every = f", every {made.repeat_seconds} s" if made.repeat_seconds else ""
            detail = f"{made.id}{every}: {made.options.name}"
            await self._audit.record(call.caller.id, "schedule-tournament", detail=detail)
            return made

        return api.ScheduleTournamentResponse(tournament=await uninterrupted(schedule()))

    async def CancelAnyTournament(
        self, request: api.CancelAnyTournamentRequest, call: Call
    ) -> api.CancelAnyTournamentResponse:
        reason = reason_given(request.reason, call.caller)
        stops = request.stop_repeating

        async def cancel() -> api.Tournament:
            cancelled = await self._organiser.cancel_any(
                request.tournament, reason, stops, call.caller.role
            )
            detail = cancelled.id + ", and those after it" * stops + f": {reason}" * bool(reason)
            maker = cancelled.maker.account_id
            await self._audit.record(call.caller.id, "cancel-tournament", maker, detail=detail)
            return cancelled

        return api.CancelAnyTournamentResponse(tournament=await uninterrupted(cancel()))

    async def SetDisqualified(
        self, request: api.SetDisqualifiedRequest, call: Call
    ) -> api.SetDisqualifiedResponse:
        reason = reason_given(request.reason, call.caller)

        async def store() -> api.TournamentView:
            account_id, view = await self._organiser.set_disqualified(
                request.tournament, request.account, request.disqualified, call.caller.role
            )
            action = "disqualify" if request.disqualified else "reinstate"
            await self._audit.record(
                call.caller.id, action, account_id, detail=with_reason(view.tournament.id, reason)
            )
            return view

        view = await uninterrupted(store())
        return api.SetDisqualifiedResponse(tournament=view.tournament, entry=view.own_entry)

    async def ListAllTournaments(
        self, request: api.ListAllTournamentsRequest, call: Call
    ) -> api.ListAllTournamentsResponse:
        found, token = await self._views.listed(ALL, request.filter, Page.asked_for(request))
        return api.ListAllTournamentsResponse(tournaments=found, next_page_token=token)

    async def InspectTournament(
        self, request: api.InspectTournamentRequest, call: Call
    ) -> api.InspectTournamentResponse:
        return api.InspectTournamentResponse(view=await self._views.get(request.query, OPERATOR))
