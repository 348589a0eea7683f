"""Group commit: the matches that arrive during one transaction share the next."""

import asyncio
from contextlib import suppress

from bura_players import metrics
from bura_players.matches import store as matches
from bura_players.matches.match import IncomingMatch, accounts_in
from bura_players.storage.database import MAX_WAITING, Database
from bura_players.times import now_ms
from bura_serving.refusals import Refused, players_unavailable

_BATCH_SIZE = 100


class GroupCommit:
    def __init__(self, database: Database, webhook_ids: list[str]) -> None:
        self._database = database
        self._webhook_ids = webhook_ids
        self._waiting: dict[asyncio.Future[set[str]], IncomingMatch] = {}
        self._arrived = asyncio.Event()
        self._committed = asyncio.Event()

    async def store(self, arrival: IncomingMatch) -> set[str]:
        """Returns once the match is committed, with those of its accounts that are erased."""
        if len(self._waiting) >= MAX_WAITING:
            raise players_unavailable()
        stored: asyncio.Future[set[str]] = asyncio.get_running_loop().create_future()
        self._waiting[stored] = arrival
        self._arrived.set()
        try:
            return await stored & accounts_in(arrival.match)
        finally:
            self._waiting.pop(stored, None)

    async def next_commit(self, within: float) -> None:
        """It sees only this replica's commits, so look for others' when the time is up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(within):
                await self._committed.wait()

    async def keep_storing(self) -> None:
        while True:
            await self._arrived.wait()
            self._arrived.clear()
            while chosen := list(self._waiting)[:_BATCH_SIZE]:
                await self._commit({each: self._waiting.pop(each) for each in chosen})

    async def _commit(self, batch: dict[asyncio.Future[set[str]], IncomingMatch]) -> None:
        try:
            arrivals = list(batch.values())
            new, erased = await self._database.write(
                matches.store, arrivals, self._webhook_ids, now_ms()
            )
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, Refused):  # One bad match fails alone.
                for stored, arrival in batch.items():
                    await self._commit({stored: arrival})
            for stored in batch:
                if not stored.done():
                    stored.set_exception(error)
            return
        metrics.MATCHES_ARCHIVED.inc(new)
        for stored in batch:
            if not stored.done():
                stored.set_result(erased)
        self._committed.set()
        self._committed.clear()
