"""Taking deleted data out of the logs in the data folder, which keep every old value.

Redis's append-only file is rewritten from memory, and SQLite's WAL is checkpointed and emptied.
"""

import asyncio
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import structlog

from bura_serving.redis.checks import info
from bura_serving.redis.connections import FAILURES, pool_for
from bura_serving.redis.pipelining import PipelinedConnection
from bura_serving.redis.url import RedisUrl

log = structlog.get_logger()

_WORKLISTS = [f"bura:{{erasures}}:{name}" for name in ("removed", "deleted", "erased")]
"""The matchmaker's. An account that goes is on one for two seconds at least, and until its name
has left all that it will leave."""
_POLL_SECONDS = 0.5
_LEAST_PAUSE_SECONDS = 10
_PAUSE_PER_SECOND_OF_WORK = 50
_ROUTINE_SECONDS = 3600
"""For what expires by itself, such as a lapsed guest or an old match."""
_BUSY_SECONDS = 0.2
"""The checkpoint keeps writers out while it waits for readers, and a backup reads for minutes."""


class _Unfinished(Exception):
    pass


async def keep_scrubbing(redis_url: str, archive: Path) -> None:
    """The first pass is for what an earlier run, or an earlier release, left."""
    url = RedisUrl.parse(redis_url)
    redis = PipelinedConnection(pool_for(url.addresses[0], url))
    due_at, allowed_at = 0.0, time.monotonic() + _LEAST_PAUSE_SECONDS
    try:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                is_erasing = await redis.send("EXISTS", *_WORKLISTS)
            except FAILURES:
                continue  # The services log that Redis is away.
            began = time.monotonic()
            due_at = began if is_erasing else due_at
            if began >= max(due_at, allowed_at):
                if await _scrub(redis, archive) and not is_erasing:
                    due_at = began + _ROUTINE_SECONDS
                took = time.monotonic() - began
                allowed_at = began + max(_LEAST_PAUSE_SECONDS, took * _PAUSE_PER_SECOND_OF_WORK)
    finally:
        await redis.close()


async def _scrub(redis: PipelinedConnection, archive: Path) -> bool:
    try:
        await _rewrite_append_only_file(redis)
        await asyncio.to_thread(_empty_wal, archive)
    except (*FAILURES, sqlite3.Error, _Unfinished) as error:
        log.warning("deleted data stays in the files until a later try", cause=str(error))
        return False
    return True


async def _rewrite_append_only_file(redis: PipelinedConnection) -> None:
    """Redis refuses while it is rewriting by itself. That copy may be from before the deletion."""
    await redis.send("BGREWRITEAOF")
    while True:
        state = await info(redis, "persistence")
        if state["aof_rewrite_in_progress"] == state["aof_rewrite_scheduled"] == "0":
            break
        await asyncio.sleep(0.05)
    if state["aof_last_bgrewrite_status"] != "ok":
        raise _Unfinished("Redis could not rewrite its append-only file")


def _empty_wal(archive: Path) -> None:
    if not archive.exists():
        return
    with closing(sqlite3.connect(archive, timeout=_BUSY_SECONDS)) as connection:
        is_busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if is_busy:
        raise _Unfinished("the archive is busy")
