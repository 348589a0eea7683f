"""Taking deleted data out of the files in the data folder, whose logs keep every old value.

Redis's append-only file is rewritten from memory, and SQLite's WAL is checkpointed and emptied.
"""

import asyncio
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import structlog

from bura_cli.migration import old_files
from bura_serving.redis.checks import info
from bura_serving.redis.connections import FAILURES, pool_for
from bura_serving.redis.pipelining import PipelinedConnection
from bura_serving.redis.url import RedisUrl

log = structlog.get_logger()

_LEAST_PAUSE_SECONDS = 10
_PAUSE_PER_SECOND_OF_WORK = 50
_ROUTINE_SECONDS = 3600
"""For what expires by itself, such as a lapsed guest or an old match."""
_BUSY_SECONDS = 0.2
"""The checkpoint keeps writers out while it waits for readers, and a backup reads for minutes."""


class _Unfinished(Exception):
    pass


class Scrubber:
    def __init__(self, folder: Path, own_redis_url: str | None, own_database: Path | None) -> None:
        """A store that is not the folder's own is its host's to see to."""
        self._folder = folder
        self._redis_url = RedisUrl.parse(own_redis_url) if own_redis_url else None
        self._database = own_database
        self._is_due = asyncio.Event()

    def note_erasure(self) -> None:
        self._is_due.set()
        old_files.hasten_copy_expiry(self._folder)

    async def keep_scrubbing(self) -> None:
        """The first pass is for what an earlier run, or a migration, left."""
        pause: float = _LEAST_PAUSE_SECONDS
        while True:
            await asyncio.sleep(pause)
            self._is_due.clear()
            began = time.monotonic()
            is_clean = await self._scrub()
            pause = max(
                _LEAST_PAUSE_SECONDS, (time.monotonic() - began) * _PAUSE_PER_SECOND_OF_WORK
            )
            if is_clean:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._is_due.wait(), _ROUTINE_SECONDS)
            pause -= min(pause, time.monotonic() - began)

    async def _scrub(self) -> bool:
        try:
            old_files.delete_copy_if_expired(self._folder)
            if self._redis_url:
                await _rewrite_append_only_file(self._redis_url)
            if self._database:
                await asyncio.to_thread(_empty_wal, self._database)
        except (*FAILURES, sqlite3.Error, _Unfinished) as error:
            log.warning("deleted data stays in the files until a later try", cause=str(error))
            return False
        return True


async def _rewrite_append_only_file(url: RedisUrl) -> None:
    """Redis refuses while it is rewriting by itself. That copy may be from before the deletion."""
    redis = PipelinedConnection(pool_for(url.addresses[0], url))
    try:
        await redis.send("BGREWRITEAOF")
        while True:
            state = await info(redis, "persistence")
            if state["aof_rewrite_in_progress"] == state["aof_rewrite_scheduled"] == "0":
                break
            await asyncio.sleep(0.05)
    finally:
        await redis.close()
    if state["aof_last_bgrewrite_status"] != "ok":
        raise _Unfinished("Redis could not rewrite its append-only file")


def _empty_wal(database: Path) -> None:
    with closing(sqlite3.connect(database, timeout=_BUSY_SECONDS)) as connection:
        is_busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if is_busy:
        raise _Unfinished("the database is busy")
