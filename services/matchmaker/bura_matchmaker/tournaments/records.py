"""The tournaments that the players service keeps."""

from bura.internal.v1 import tournament_data_pb2 as data
from bura.internal.v1 import tournament_data_pb2_grpc
from bura.v1 import tournament_pb2 as api
from bura_matchmaker.players import Players
from bura_matchmaker.tournaments.entry import Entry
from bura_matchmaker.tournaments.plan import Plan
from bura_serving.calls.tournament_lists import name_winners


class TournamentRecords:
    def __init__(self, players: Players) -> None:
        self._call = players.call
        self._stub = tournament_data_pb2_grpc.TournamentDataServiceStub(players.channel)

    async def store_finished(self, plan: Plan, entries: list[Entry]) -> float:
        """Returns in how many seconds to store it again, or 0 once it can be counted on.

        SQL takes the places as they were earned, since a ban can come and go at any time.
        """
        tournament, earned = plan.as_message(), sorted(entries, key=lambda each: each.merit)
        standings = [each.as_message(place) for place, each in enumerate(earned, 1)]
        for entry in standings:
            entry.disqualified = False
        if standings:
            name_winners(tournament, standings[0])
        request = data.StoreTournamentRequest(tournament=tournament, standings=standings)
        return (await self._call(self._stub.StoreTournament, request)).confirm_after_ms / 1000

    async def store_disqualified(
        self, tournament_id: str, account_id: str, is_disqualified: bool
    ) -> None:
        request = data.StoreDisqualificationRequest(
            tournament_id=tournament_id, account_id=account_id, disqualified=is_disqualified
        )
        await self._call(self._stub.StoreDisqualification, request)

    async def finished_view(
        self, tournament_id: str, skip: int, count: int, account_id: str
    ) -> api.TournamentView | None:
        query = api.TournamentQuery(tournament=tournament_id, skip=skip, page_size=count)
        request = data.ReadTournamentRequest(query=query, account_id=account_id)
        response = await self._call(self._stub.ReadTournament, request)
        return response.view if response.HasField("view") else None

    async def list_finished(self, name: str, before: str, count: int) -> list[api.Tournament]:
        """The latest start first."""
        request = data.ReadTournamentsRequest(list=name, before=before, count=count)
        return list((await self._call(self._stub.ReadTournaments, request)).tournaments)

    async def store_scheduled(self, scheduled: data.ScheduledTournament) -> None:
        request = data.StoreScheduledTournamentRequest(scheduled=scheduled)
        await self._call(self._stub.StoreScheduledTournament, request)

    async def scheduled(self, tournament_id: str) -> data.ScheduledTournament | None:
        request = data.ReadScheduledTournamentRequest(tournament_id=tournament_id)
        response = await self._call(self._stub.ReadScheduledTournament, request)
        return response.scheduled if response.HasField("scheduled") else None

    async def scheduled_versions(self) -> dict[str, int]:
        request = data.ReadScheduleRequest()
        return dict((await self._call(self._stub.ReadSchedule, request)).versions)
