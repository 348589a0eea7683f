"""Checks of a Redis server's version, mode, role, eviction policy, memory use and replicas."""

import re

import structlog
from redis.exceptions import ReadOnlyError, ResponseError

from bura_serving.errors import CannotStart
from bura_serving.redis.connections import FAILURES
from bura_serving.redis.pipelining import PipelinedConnection
from bura_serving.redis.url import Address, Layout

log = structlog.get_logger()

OLDEST_REDIS = (7, 0)


async def check_version(connection: PipelinedConnection, address: Address, layout: Layout) -> None:
    try:
        hello = await connection.send("HELLO", 2)
    except ResponseError as error:
        if "unknown command" not in str(error):
            raise
        hello = [b"version", b"5", b"mode", b""]
    version, mode = (hello[hello.index(key) + 1].decode() for key in (b"version", b"mode"))
    if tuple(map(int, version.split(".")[:2])) < OLDEST_REDIS:
        raise CannotStart(f"Redis at {address} is version {version}; Bura needs 7.0.")
    if mode in ("sentinel", "cluster") and mode != layout.value:
        raise CannotStart(f"Redis at {address} runs as a {mode}: use redis+{mode}://.")


async def check_is_primary(connection: PipelinedConnection) -> None:
    """By HELLO, since ROLE is among the commands that a managed Redis denies."""
    hello = await connection.send("HELLO", 2)
    if hello[hello.index(b"role") + 1] == b"replica":
        raise ReadOnlyError("it is a replica")


async def check_no_eviction(connection: PipelinedConnection, address: Address) -> None:
    """By INFO, since a managed Redis denies CONFIG. Accounts and records expire, so even the
    policies that evict only expiring keys would lose them."""
    try:
        memory = await info(connection, "memory")
    except ResponseError:
        log.warning("cannot check that redis never evicts keys", address=str(address))
        return
    policy = memory.get("maxmemory_policy", "noeviction")
    if policy != "noeviction" and memory.get("maxmemory") != "0":
        raise CannotStart(
            f"Redis at {address} would evict Bura's keys: "
            f"set its maxmemory-policy to noeviction, not {policy}."
        )


async def memory_ratio(connection: PipelinedConnection) -> float:
    """The share of its limit that it uses; 0 if it has no limit, or does not say."""
    try:
        memory = await info(connection, "memory")
    except FAILURES:
        return 0
    limit = int(memory.get("maxmemory", 0))
    return int(memory.get("used_memory", 0)) / limit if limit else 0


async def replica_count(connection: PipelinedConnection) -> int | None:
    """None if it does not say."""
    try:
        return int((await info(connection, "replication")).get("connected_slaves", 0))
    except FAILURES:
        return None


async def info(connection: PipelinedConnection, section: str) -> dict[str, str]:
    info = (await connection.send("INFO", section)).decode()
    return dict(re.findall(r"^(\w+):(\S+)", info, re.MULTILINE))
