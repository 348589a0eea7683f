"""bura.internal.v1.TournamentDataService."""

import math
import re
from collections.abc import Iterable

from sqlalchemy import Connection

from bura.internal.v1 import tournament_data_pb2 as api
from bura.v1.tournament_pb2 import Tournament
from bura_players.checks import checked_account_id, malformed
from bura_players.matches.settings import MatchSettings
from bura_players.storage import identity
from bura_players.storage.database import Database
from bura_players.times import DAY_MS, milliseconds, now_ms
from bura_players.tournaments import disqualified, finished, scheduled
from bura_serving.calls.pages import LARGEST_PAGE_SIZE
from bura_serving.calls.rpc import Call
from bura_serving.calls.tournament_lists import ALL, PUBLIC

_ID, _CURSOR = re.compile("[0-9a-f]{1,64}"), re.compile(r"(\d{15}\|[0-9a-f]{1,64})?")
_MOST_SKIPPED = 1_000_000


class TournamentDataServicer:
    def __init__(self, database: Database, settings: MatchSettings) -> None:
        self._database = database
        self._settings = settings

    async def StoreTournament(
        self, request: api.StoreTournamentRequest, call: Call
    ) -> api.StoreTournamentResponse:
        tournament, standings = request.tournament, request.standings
        _check(tournament, (each.account_id for entry in standings for each in entry.players))
        if any(entry.place != place for place, entry in enumerate(standings, 1)):
            raise malformed("A tournament's standings have each place once, in order.")

        def store(connection: Connection) -> int:
            finished.store(connection, tournament, standings, now := now_ms())
            days = self._settings.record_days or identity.read(connection).record_days or math.inf
            window_ms = self._settings.retry_window * 1000
            return finished.settled_at(connection, tournament.id, window_ms, days * DAY_MS) - now

        wait_ms = await self._database.write(store)
        return api.StoreTournamentResponse(confirm_after_ms=max(0, wait_ms))

    async def StoreDisqualification(
        self, request: api.StoreDisqualificationRequest, call: Call
    ) -> api.StoreDisqualificationResponse:
        ids = _checked_id(request.tournament_id), checked_account_id(request.account_id)
        await self._database.write(disqualified.store, *ids, request.disqualified)
        return api.StoreDisqualificationResponse()

    async def ReadTournament(
        self, request: api.ReadTournamentRequest, call: Call
    ) -> api.ReadTournamentResponse:
        query = request.query
        is_in_range = query.page_size <= LARGEST_PAGE_SIZE and query.skip <= _MOST_SKIPPED
        if not (_ID.fullmatch(query.tournament) and is_in_range):
            raise malformed(
                f"Give a tournament's id, and ask for up to {LARGEST_PAGE_SIZE} places."
            )
        account_id = request.account_id and checked_account_id(request.account_id)
        view = await self._database.read(finished.view, query, account_id)
        return api.ReadTournamentResponse(view=view)

    async def ReadTournaments(
        self, request: api.ReadTournamentsRequest, call: Call
    ) -> api.ReadTournamentsResponse:
        name = request.list if request.list in (PUBLIC, ALL) else checked_account_id(request.list)
        if not (_CURSOR.fullmatch(request.before) and request.count <= LARGEST_PAGE_SIZE + 1):
            raise malformed(f"Give a cursor or none, and ask for up to {LARGEST_PAGE_SIZE + 1}.")
        found = await self._database.read(finished.listed, name, request.before, request.count)
        return api.ReadTournamentsResponse(tournaments=found)

    async def StoreScheduledTournament(
        self, request: api.StoreScheduledTournamentRequest, call: Call
    ) -> api.StoreScheduledTournamentResponse:
        given = request.scheduled
        _check(given.tournament, (each.account_id for each in given.entries))
        await self._database.write(scheduled.store, given)
        return api.StoreScheduledTournamentResponse()

    async def ReadScheduledTournament(
        self, request: api.ReadScheduledTournamentRequest, call: Call
    ) -> api.ReadScheduledTournamentResponse:
        found = await self._database.read(scheduled.read, _checked_id(request.tournament_id))
        return api.ReadScheduledTournamentResponse(scheduled=found)

    async def ReadSchedule(
        self, request: api.ReadScheduleRequest, call: Call
    ) -> api.ReadScheduleResponse:
        return api.ReadScheduleResponse(versions=await self._database.read(scheduled.versions))


def _checked_id(text: str) -> str:
    if not _ID.fullmatch(text):
        raise malformed("Give a tournament's id.")
    return text


def _check(tournament: Tournament, player_ids: Iterable[str]) -> None:
    times = tournament.options.starts_at, tournament.finish_by
    if not (_ID.fullmatch(tournament.id) and all(map(milliseconds, times))):
        raise malformed("A tournament needs an id, a start and a time to finish by.")
    makers = [tournament.maker.account_id] if tournament.HasField("maker") else []
    for account_id in (*makers, *player_ids):
        checked_account_id(account_id)
