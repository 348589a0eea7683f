"""bura.internal.v1.TournamentDataService."""

import re

from bura.internal.v1 import tournament_data_pb2 as api
from bura_players.checks import checked_account_id, malformed
from bura_players.storage.database import Database
from bura_players.times import milliseconds, now_ms
from bura_players.tournaments import finished as tournaments
from bura_serving.calls.pages import LARGEST_PAGE_SIZE
from bura_serving.calls.rpc import Call
from bura_serving.calls.tournament_lists import ALL, PUBLIC

_ID, _CURSOR = re.compile("[0-9a-f]{1,64}"), re.compile(r"(\d{15}\|[0-9a-f]{1,64})?")
_MOST_SKIPPED = 1_000_000


class TournamentDataServicer:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def StoreTournament(
        self, request: api.StoreTournamentRequest, call: Call
    ) -> api.StoreTournamentResponse:
        tournament, standings = request.tournament, request.standings
        times = tournament.options.starts_at, tournament.finish_by
        if not (_ID.fullmatch(tournament.id) and all(map(milliseconds, times))):
            raise malformed("A tournament needs an id, a start and a time to finish by.")
        if any(entry.place != place for place, entry in enumerate(standings, 1)):
            raise malformed("A tournament's standings have each place once, in order.")
        makers = [tournament.maker] if tournament.HasField("maker") else []
        for player in (*makers, *(each for entry in standings for each in entry.players)):
            checked_account_id(player.account_id)
        await self._database.write(tournaments.store, tournament, standings, now_ms())
        return api.StoreTournamentResponse()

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
        view = await self._database.read(tournaments.view, query, account_id)
        return api.ReadTournamentResponse(view=view)

    async def ReadTournaments(
        self, request: api.ReadTournamentsRequest, call: Call
    ) -> api.ReadTournamentsResponse:
        name = request.list if request.list in (PUBLIC, ALL) else checked_account_id(request.list)
        if not (_CURSOR.fullmatch(request.before) and request.count <= LARGEST_PAGE_SIZE + 1):
            raise malformed(f"Give a cursor or none, and ask for up to {LARGEST_PAGE_SIZE + 1}.")
        found = await self._database.read(tournaments.listed, name, request.before, request.count)
        return api.ReadTournamentsResponse(tournaments=found)
