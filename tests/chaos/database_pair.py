"""Two PostgreSQL servers behind one URL: a primary, and a standby that follows asynchronously.

Each failover loses the last commits. The promise is that no match is lost by that, provided that
the standby is behind by less than the retry window. A change to an account has no second copy, so
one that a check relies on is made `sparing` it, and a sign-up that is not shows what becomes of it.
"""

import asyncio
import shutil
from contextlib import asynccontextmanager, suppress

from tests.support.databases import local_postgresql
from tests.support.waiting import eventually

_SETTINGS = {
    "fsync": "off",  # A crash of its processes loses nothing by it.
    "wal_keep_size": "256MB",
    "wal_retrieve_retry_interval": "100ms",
}
_TRIES = 10


class DatabasePair:
    def __init__(self, primary, standby, url):
        self.primary, self.standby = self.servers = primary, standby
        self.lost_table_ids = set()
        """Matches that a failover was seen to take out of the database."""
        self.failovers = 0
        self._name = url.rpartition("/")[2]
        self._may_fall_behind = asyncio.Lock()

    def url_through(self, relays):
        addresses = ",".join(relay.address for relay in relays)
        return self.url.replace(self.primary.address, addresses)

    @property
    def url(self):
        return self.primary.url_of(self._name)

    def sparing(self):
        """What is committed in this context reaches the standby before any failover."""
        return self._may_fall_behind

    async def fail_over(self, most_lag, while_behind):
        """The standby falls behind until it lacks a match, and only then is the primary killed.

        If none ends in `most_lag` seconds, it catches up and falls behind again.
        """
        for tries_left in reversed(range(_TRIES)):
            async with self._may_fall_behind:
                await self._catch_up()
                await self.standby.follow(None)
                with suppress(TimeoutError):
                    async with asyncio.timeout(most_lag):
                        await while_behind()
                        await eventually(self._is_ahead_by_a_match)
                if not tries_left or await self._is_ahead_by_a_match():
                    await self._promote()
                    break
                await self.standby.follow(self.primary)
        shutil.rmtree(self.standby.home / "data")
        await asyncio.to_thread(self.standby.initialise, self.primary)
        await self.standby.start()

    async def _catch_up(self):
        [(written,)] = await self.primary.do("SELECT pg_current_wal_flush_lsn()::text")
        await eventually(
            lambda: self.standby.do(f"SELECT 1 WHERE pg_last_wal_replay_lsn() >= '{written}'")
        )

    async def _is_ahead_by_a_match(self):
        query = "SELECT count(*) FROM matches WHERE is_result"
        return await self.primary.do(query, self._name) > await self.standby.do(query, self._name)

    async def _promote(self):
        query = "SELECT table_id FROM matches"
        committed = await self.primary.do(query, self._name)
        self.primary.kill()
        kept = await self.standby.do(query, self._name)
        self.lost_table_ids |= {table_id for (table_id,) in set(committed) - set(kept)}
        self.failovers += 1
        await self.standby.promote()
        self.primary, self.standby = self.standby, self.primary


@asynccontextmanager
async def database_pair(folder):
    async with local_postgresql(folder, **_SETTINGS) as primary:
        url = await primary.new_database()
        async with local_postgresql(folder, primary, **_SETTINGS) as standby:
            yield DatabasePair(primary, standby, url)
