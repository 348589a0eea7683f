"""Tournaments that are over. They go to the archive, or with none stay in Redis for some days."""

import asyncio
import json
import time
from contextlib import suppress
from typing import Any

from bura.internal.v1 import tournament_data_pb2 as data
from bura.v1 import tournament_pb2 as api
from bura_matchmaker.archive import Archive
from bura_serving.calls.tournament_lists import cursor_of, lists_of
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Refused

_STORE = Script(__file__, "store", when_full=True)
_SWEEP_SECONDS = 2


class FinishedTournaments:
    """Redis is read before the archive, since a tournament leaves it only once it is there."""

    def __init__(self, redis: Redis, archive: Archive | None, keep_days: float) -> None:
        self._redis = redis
        self._archive = archive
        self._keep_seconds = 0 if archive else keep_days * 86_400

    async def put(self, tournament: api.Tournament, standings: list[api.TournamentEntry]) -> None:
        """Idempotent."""
        lists = json.dumps(lists_of(tournament, standings))
        head = str(time.time()), cursor_of(tournament), tournament.SerializeToString(), lists
        entries = (each.SerializeToString() for each in standings)
        await self._run("put", tournament.id, *head, *entries, durable=True)

    async def view(
        self, tournament_id: str, skip: int, count: int, account_id: str
    ) -> api.TournamentView | None:
        view = await self._view_in_redis(tournament_id, skip, count, account_id)
        if view or not self._archive:
            return view
        query = api.TournamentQuery(tournament=tournament_id, skip=skip, page_size=count)
        request = data.ReadTournamentRequest(query=query, account_id=account_id)
        response = await self._archive.tournament(request)
        return response.view if response.HasField("view") else None

    async def listed(self, name: str, before: str, count: int) -> list[api.Tournament]:
        """The latest start first."""
        stored = await self._run("list", "", name, before, count)
        found = list(map(api.Tournament.FromString, stored))
        if self._archive:
            request = data.ReadTournamentsRequest(list=name, before=before, count=count)
            found += (await self._archive.tournaments(request)).tournaments
        distinct = {each.id: each for each in found}
        return sorted(distinct.values(), key=cursor_of, reverse=True)[:count]

    async def keep_clearing(self) -> None:
        while True:
            with suppress(Refused):
                while due := await self._run("oldest", "", str(time.time() - self._keep_seconds)):
                    await self._clear(due[0].decode())
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _clear(self, tournament_id: str) -> None:
        summary = await self._view_in_redis(tournament_id, 0, 0, "") or api.TournamentView()
        count = summary.tournament.entry_count
        if self._archive and (whole := await self._view_in_redis(tournament_id, 0, count, "")):
            await self._archive.store_tournament(
                data.StoreTournamentRequest(tournament=whole.tournament, standings=whole.standings)
            )
        await self._run("delete", tournament_id, cursor_of(summary.tournament))

    async def _view_in_redis(
        self, tournament_id: str, skip: int, count: int, account_id: str
    ) -> api.TournamentView | None:
        summary, page, own = await self._run("get", tournament_id, skip, count, account_id)
        if not summary:
            return None
        return api.TournamentView(
            tournament=api.Tournament.FromString(summary),
            standings=map(api.TournamentEntry.FromString, page),
            own_entry=api.TournamentEntry.FromString(own) if own else None,
        )

    async def _run(
        self, action: str, tournament_id: str, *args: str | bytes | int, durable: bool = False
    ) -> Any:
        names = "shelved", "lists", "summaries", f"standings:{tournament_id}"
        keys = [f"bura:{{tournaments}}:{name}" for name in names]
        return await self._redis.run(_STORE, keys, action, tournament_id, *args, durable=durable)
