"""Calls about tournaments, a player's and an operator's. A `code` is a tournament's code or id."""

import secrets
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from typing import Literal, Required, TypedDict, Unpack

from bura.v1 import game_pb2, tournament_pb2_grpc
from bura.v1 import tournament_pb2 as api
from bura_client.archive_admin import timestamp_of
from bura_client.house import House, with_house
from bura_client.link import Link
from bura_client.notation import rules_of

Which = Literal["unfinished", "upcoming", "running", "finished"]

_FILTERS = {
    "unfinished": api.TOURNAMENT_FILTER_UNSPECIFIED,
    "upcoming": api.TOURNAMENT_FILTER_UPCOMING,
    "running": api.TOURNAMENT_FILTER_RUNNING,
    "finished": api.TOURNAMENT_FILTER_FINISHED,
}
_ADMISSIONS = {
    "people": api.ADMISSION_PEOPLE,
    "bots": api.ADMISSION_BOTS,
    "both": api.ADMISSION_BOTH,
}
_OVER = (api.TOURNAMENT_STATE_FINISHED, api.TOURNAMENT_STATE_CANCELLED)
_LARGEST_PAGE = 100


class TournamentTerms(TypedDict, total=False):
    """Times are in seconds. By default it starts now, by link, for people, and is casual."""

    length: Required[int]
    starts_at: datetime | None
    finish: int
    """How long the last matches have to finish."""
    target: int
    sukhoi: bool
    raises: bool
    house: House | None
    clock: tuple[float, float] | None
    rated: bool
    public: bool
    admission: Literal["people", "bots", "both"]


class TournamentCalls:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._tournaments = link.matchmaker.stub(tournament_pb2_grpc.TournamentServiceStub)

    async def create_tournament(
        self, name: str, variant: str = "three-card", **terms: Unpack[TournamentTerms]
    ) -> api.Tournament:
        """Pass its `code` on. Its maker is not entered."""
        request = api.CreateTournamentRequest(
            options=await _options(self._link, name, variant, terms),
            request_id=secrets.token_urlsafe(12),
        )
        return (await self._link.ask(self._tournaments.CreateTournament, request)).tournament

    async def cancel_tournament(self, code: str) -> api.Tournament:
        """For its maker, before it starts."""
        request = api.CancelTournamentRequest(tournament=code)
        return (await self._link.ask(self._tournaments.CancelTournament, request)).tournament

    async def tournaments(
        self, which: Which = "unfinished", *, own: bool = False, page_size: int = 0
    ) -> AsyncGenerator[api.Tournament, None]:
        """The public ones, or with `own` those that this account made or entered."""
        request = api.ListTournamentsRequest(filter=_FILTERS[which], own=own, page_size=page_size)
        route = self._link.matchmaker
        async for page in self._link.pages(route, self._tournaments.ListTournaments, request):
            for tournament in page.tournaments:
                yield tournament

    async def tournament(
        self, code: str, *, skip: int = 0, page_size: int = 0
    ) -> api.TournamentView:
        query = api.TournamentQuery(tournament=code, skip=skip, page_size=page_size)
        request = api.GetTournamentRequest(query=query)
        return (await self._link.ask(self._tournaments.GetTournament, request)).view

    async def tournament_standings(self, code: str) -> list[api.TournamentEntry]:
        """All of them. While it runs, an entry can move from one page to another in between."""
        standings: list[api.TournamentEntry] = []
        while True:
            view = await self.tournament(code, skip=len(standings), page_size=_LARGEST_PAGE)
            standings += view.standings
            if len(view.standings) < _LARGEST_PAGE:
                return standings

    async def watch_tournament(
        self, code: str, *, skip: int = 0, page_size: int = 0
    ) -> AsyncGenerator[api.TournamentView, None]:
        """Now, after each change and every few seconds, until it is finished or cancelled."""
        query = api.TournamentQuery(tournament=code, skip=skip, page_size=page_size)
        request = api.WatchTournamentRequest(query=query)
        async with aclosing(self._link.follow(self._tournaments.WatchTournament, request)) as views:
            async for response in views:
                yield response.view
                if response.view.tournament.state in _OVER:
                    return

    async def join_tournament(self, code: str, *, partner_code: str = "") -> api.TournamentEntry:
        """Enters, ends a pause or changes partner. `watch_account` then tells of each table."""
        request = api.JoinTournamentRequest(tournament=code, partner_code=partner_code)
        return (await self._link.ask(self._tournaments.JoinTournament, request)).entry

    async def pause_entry(self, code: str) -> api.TournamentEntry | None:
        """Before the start, or with no partner yet, it withdraws the entry and returns None."""
        request = api.PauseEntryRequest(tournament=code)
        response = await self._link.ask(self._tournaments.PauseEntry, request)
        return response.entry if response.HasField("entry") else None


class TournamentAdmin:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._stub = link.matchmaker.stub(tournament_pb2_grpc.TournamentAdminServiceStub)

    async def schedule(
        self,
        name: str,
        variant: str = "three-card",
        *,
        every: int = 0,
        time_zone: str = "",
        **terms: Unpack[TournamentTerms],
    ) -> api.Tournament:
        """With `every`, another starts that many seconds after each, on the clocks of
        `time_zone`: an IANA name, or else UTC."""
        request = api.ScheduleTournamentRequest(
            options=await _options(self._link, name, variant, terms),
            repeat_seconds=every,
            time_zone=time_zone,
            request_id=secrets.token_urlsafe(12),
        )
        return (await self._link.ask(self._stub.ScheduleTournament, request)).tournament

    async def cancel(
        self, code: str, reason: str = "", *, stop_repeating: bool = False
    ) -> api.Tournament:
        request = api.CancelAnyTournamentRequest(
            tournament=code, reason=reason, stop_repeating=stop_repeating
        )
        return (await self._link.ask(self._stub.CancelAnyTournament, request)).tournament

    async def disqualify(
        self, code: str, account: str, disqualified: bool = True, reason: str = ""
    ) -> api.SetDisqualifiedResponse:
        """`account` is a player's id or name. False takes it back."""
        request = api.SetDisqualifiedRequest(
            tournament=code, account=account, disqualified=disqualified, reason=reason
        )
        return await self._link.ask(self._stub.SetDisqualified, request)

    async def list(self, which: Which = "unfinished") -> AsyncGenerator[api.Tournament, None]:
        """Those by link included."""
        request = api.ListAllTournamentsRequest(filter=_FILTERS[which], page_size=_LARGEST_PAGE)
        route = self._link.matchmaker
        async for page in self._link.pages(route, self._stub.ListAllTournaments, request):
            for tournament in page.tournaments:
                yield tournament

    async def inspect(self, code: str, *, skip: int = 0, page_size: int = 0) -> api.TournamentView:
        query = api.TournamentQuery(tournament=code, skip=skip, page_size=page_size)
        request = api.InspectTournamentRequest(query=query)
        return (await self._link.ask(self._stub.InspectTournament, request)).view


async def _options(
    link: Link, name: str, variant: str, terms: TournamentTerms
) -> api.TournamentOptions:
    if unknown := terms.keys() - TournamentTerms.__annotations__.keys():
        raise TypeError(f"A tournament has no term called {min(unknown)!r}.")
    if "length" not in terms:
        raise TypeError("A tournament needs a length, in seconds.")
    if (admission := terms.get("admission", "people")) not in _ADMISSIONS:
        raise ValueError(f"The admission is people, bots or both, not {admission!r}.")
    game = terms.get("target", 11), terms.get("sukhoi", False), terms.get("raises", True)
    rules = await with_house(link, rules_of(variant, *game), terms.get("house"))
    clock = None
    if seconds := terms.get("clock"):
        clock = game_pb2.Clock(
            turn_ms=round(seconds[0] * 1000), reserve_ms=round(seconds[1] * 1000)
        )
    return api.TournamentOptions(
        name=name,
        rules=rules,
        clock=clock,
        rated=terms.get("rated", False),
        public=terms.get("public", False),
        admission=_ADMISSIONS[admission],
        starts_at=timestamp_of(terms.get("starts_at")),
        length_seconds=terms["length"],
        finish_seconds=terms.get("finish", 0),
    )
