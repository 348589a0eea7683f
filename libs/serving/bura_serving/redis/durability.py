"""What keeps an acknowledged write when BURA_REDIS_WAIT_REPLICAS is unset: a replica, or a log."""

import asyncio
import time
from collections.abc import Mapping
from enum import Enum, auto

from redis.exceptions import ResponseError

from bura_serving.errors import CannotStart
from bura_serving.redis.checks import info
from bura_serving.redis.pipelining import PipelinedConnection
from bura_serving.redis.url import Address, Layout

REPLICA_RETURN_SECONDS = 10

_ACCEPT = "set BURA_REDIS_WAIT_REPLICAS=0 (--redis-wait-replicas 0) to accept the loss"
_SYNC = "set appendonly yes, appendfsync always and no-appendfsync-on-rewrite no"


class Safeguard(Enum):
    REPLICA = auto()
    """Each write waits for one, so play pauses while there is none."""
    SYNCED_LOG = auto()
    """A write waits for a replica only while one is online, in case the address is repointed."""


async def find_safeguard(
    primaries: Mapping[Address, PipelinedConnection], layout: Layout
) -> Safeguard:
    """Sentinel and Cluster promote a replica by themselves, and the old primary's log then counts
    for nothing."""
    give_up_at = time.monotonic() + REPLICA_RETURN_SECONDS
    for address, connection in primaries.items():
        if layout is Layout.SINGLE:
            log_fault = await _log_fault(connection)
            if not log_fault:
                return Safeguard.SYNCED_LOG
            loss, fixes = f", and {log_fault}, so a crash", f"Give it a replica; or {_SYNC}; or"
        else:
            loss, fixes = ", so a failover", "Give each primary a replica, or"
        if fault := await _await_replica(connection, layout, give_up_at):
            raise CannotStart(
                f"Redis at {address} {fault}{loss} could lose moves that were acknowledged. "
                f"{fixes} {_ACCEPT}."
            )
    return Safeguard.REPLICA


async def can_wait_for_replica(connection: PipelinedConnection) -> bool:
    """A replica that is still copying the primary confirms nothing."""
    replication = await _said(connection, "replication")
    is_online = any("state=online" in each for each in replication.values())
    return is_online and await _offers_wait(connection)


async def _await_replica(connection: PipelinedConnection, layout: Layout, until: float) -> str:
    """Returns why no write could wait for one, or nothing."""
    while replication := await _said(connection, "replication"):
        if int(replication.get("connected_slaves", 0)):
            return "" if await _offers_wait(connection) else "has a replica but refuses WAIT"
        # A primary keeps its backlog for an hour after its last replica has left.
        expects_one = layout is not Layout.SINGLE or replication.get("repl_backlog_active") == "1"
        if not expects_one or time.monotonic() > until:
            return "has no replica connected"
        await asyncio.sleep(0.2)
    return "refuses INFO, which would show a replica"


async def _log_fault(connection: PipelinedConnection) -> str:
    """Why its log is not known to be synced before each answer, or nothing.

    INFO tells only whether there is a log. CONFIG comes second, as a managed Redis denies it.
    """
    if (await _said(connection, "persistence")).get("aof_enabled") == "0":
        return "it keeps no append-only file"
    wanted = {"appendonly": "yes", "appendfsync": "always", "no-appendfsync-on-rewrite": "no"}
    try:
        words = [word.decode() for word in await connection.send("CONFIG", "GET", *wanted)]
    except ResponseError:
        words = []
    found = dict(zip(words[::2], words[1::2], strict=True))
    for name, value in wanted.items():
        if name not in found:
            return f"it does not answer CONFIG GET {name}, which would show a synced log"
        if found[name] != value:
            return f"its {name} is {found[name]}"
    return ""


async def _offers_wait(connection: PipelinedConnection) -> bool:
    try:
        await connection.send("WAIT", 0, 1)
    except ResponseError:
        return False
    return True


async def _said(connection: PipelinedConnection, section: str) -> dict[str, str]:
    try:
        return await info(connection, section)
    except ResponseError:
        return {}
