"""Routing each script to the primary for its keys, with health checks and failover."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Sequence
from enum import Enum, auto
from typing import Any, Self

import structlog
from redis.exceptions import AuthenticationError, MovedError, ReadOnlyError

from bura_serving import metrics
from bura_serving.errors import CannotStart
from bura_serving.redis.checks import (
    check_is_primary,
    check_no_eviction,
    check_version,
    memory_ratio,
    replica_count,
)
from bura_serving.redis.connections import FAILURES, Argument, pool_for
from bura_serving.redis.durability import Safeguard, can_wait_for_replica, find_safeguard
from bura_serving.redis.failures import ScriptFailed, is_script_error
from bura_serving.redis.format import (
    FORMAT_KEY,
    StoredFormat,
    Unmigrated,
    adopt_if_empty,
    read_format,
)
from bura_serving.redis.pipelining import PipelinedConnection, Unconfirmed
from bura_serving.redis.script import Script
from bura_serving.redis.settings import RedisSettings
from bura_serving.redis.store_watch import StoreWatch
from bura_serving.redis.subscriptions import Subscriptions
from bura_serving.redis.topology import Primaries, Topology
from bura_serving.redis.url import Address, Layout, RedisUrl
from bura_serving.refusals import Reason, Refused, wrong_store
from bura_serving.runtime.tasks import Tasks
from bura_serving.tracing.spans import traced_step

log = structlog.get_logger()

_MONITOR_SECONDS = 0.5
_MEASURE_SECONDS = 10


class StorageUnavailable(Refused):
    """If it was a write, it may or may not have been made."""

    def __init__(self, cause: Refused | None = None) -> None:
        sentence = "The service cannot reach its storage. Try again in a moment."
        cause = cause or Refused(Reason.STORAGE_UNAVAILABLE, sentence, retry_after=0.25)
        super().__init__(cause.reason, str(cause), cause.retry_after)


class _Purpose(Enum):
    """Each has its own connection, so that `WAIT` causes no head-of-line blocking."""

    PLAIN = auto()
    DURABLE = auto()
    PROBE = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python, and each command needs one.


class Redis:
    def __init__(self, url: RedisUrl, topology: Topology, primaries: Primaries) -> None:
        self.subscriptions = Subscriptions(url, primaries)
        self.watch = StoreWatch(self._run, lambda: self._primaries)
        self._url = url
        self._topology = topology
        self._primaries = primaries
        self._wait_replicas = 0
        self._waits_while_replicated = False
        self._connections: dict[tuple[Address, _Purpose], PipelinedConnection] = {}
        self._down: set[Address] = set()
        self._demoted: set[Address] = set()
        self._last_failure = ""
        self._tasks = Tasks()

    @classmethod
    async def connect(cls, settings: RedisSettings, serves: bool = True) -> Self:
        """One that `serves` notices the loss of the data. It refuses data that is not migrated, and
        a Redis that could lose what it acknowledges."""
        url = RedisUrl.parse(settings.redis_url.get_secret_value())
        topology = Topology(url)
        redis = None
        try:
            redis = cls(url, topology, await topology.discover())
            await redis._check_servers()
            await redis._check_format(serves)
            await redis._choose_waiting(settings.redis_wait_replicas, serves)
            if serves:
                await redis.watch.poll()
                redis._tasks.keep_running(redis.watch.keep_polling)
        except BaseException as error:
            await (redis or topology).close()
            if isinstance(error, AuthenticationError):
                raise CannotStart(f"Redis at {url} refused the user or password.") from None
            if isinstance(error, (*FAILURES, StorageUnavailable)):
                cause = str(error).rstrip(".")
                if "Missing Authority Key Identifier" in cause:
                    cause += ". To accept that, add ssl_exclude_verify_flags=VERIFY_X509_STRICT"
                raise CannotStart(f"Cannot reach Redis at {url}: {cause}.") from None
            raise
        redis._tasks.keep_running(redis._keep_monitoring)
        redis._tasks.keep_running(redis._keep_measuring)
        return redis

    @property
    def is_reachable(self) -> bool:
        return not self._down.issuperset(self._primaries.addresses)

    async def run(
        self, script: Script, keys: Sequence[str], *args: Argument, durable: bool = False
    ) -> Any:
        """With `durable`, answers only once enough replicas hold what the script wrote.

        A script that writes nothing proves nothing that way, so a durable one must always write.
        """
        if self.watch.is_own_store is False:
            raise StorageUnavailable(wrong_store())
        with traced_step(script.name, db_system_name="redis"):
            return await self._run(script, keys, *args, durable=durable)

    async def _run(
        self, script: Script, keys: Sequence[str], *args: Argument, durable: bool = False
    ) -> Any:
        purpose = _Purpose.DURABLE if durable and self._wait_replicas else _Purpose.PLAIN
        address = self._primaries.of(keys[0])
        for _ in range(2):
            if address in self._down:
                break
            try:
                return await self._connection(address, purpose).send(
                    len(keys), *keys, *args, script=script
                )
            except FAILURES as error:
                if is_script_error(error):
                    raise ScriptFailed(f"{script.name}: {error}") from None
                self._record_failure(error)
                if isinstance(error, ReadOnlyError):
                    self._mark_down(address, error)
                if isinstance(error, Unconfirmed):
                    break
                moved = isinstance(error, MovedError)
                address = Address(*error.node_addr) if moved else self._primaries.of(keys[0])  # type: ignore[union-attr]
        raise StorageUnavailable

    async def send_all(
        self, commands: Sequence[tuple[Argument, ...]], durable: bool = False
    ) -> list[Any]:
        """For bulk work: plain commands in one pipeline, each with a key as its second word.

        They are not atomic together. One on a key of another type has the error as its reply.
        """
        purpose = _Purpose.DURABLE if durable and self._wait_replicas else _Purpose.PLAIN
        sent = [
            self._connection(self._primaries.of(str(words[1])), purpose).send(*words)
            for words in commands
        ]
        replies = await asyncio.gather(*sent, return_exceptions=True)
        for reply in replies:
            if isinstance(reply, Exception) and not str(reply).startswith("WRONGTYPE"):
                self._record_failure(reply)
                raise StorageUnavailable from reply
        return replies

    async def stored_format(self) -> StoredFormat:
        return await read_format(self._run, self.scan)

    async def scan(self, pattern: str) -> AsyncIterator[list[str]]:
        """In batches, every matching key that exists for the whole scan. Some may come twice."""
        cursor = ""
        while True:
            cursor, keys = await self.scan_page(pattern, cursor)
            yield keys
            if not cursor:
                return

    async def scan_page(self, pattern: str, cursor: str) -> tuple[str, list[str]]:
        """One step of `scan`, which any process can go on with. An empty cursor starts and ends it.

        A cursor means nothing to another server, so the scan starts again after a failover.
        """
        addresses = sorted(set(self._primaries.addresses))
        layout = f"{zlib.crc32(repr(addresses).encode()):x}"
        server, offset = (
            map(int, cursor.split(":")[1:]) if cursor.startswith(f"{layout}:") else (0, 0)
        )
        words = ("SCAN", offset, "MATCH", pattern, "COUNT", 500)
        try:
            reached, keys = await self._connection(addresses[server], _Purpose.PLAIN).send(*words)
        except FAILURES as error:
            self._record_failure(error)
            raise StorageUnavailable from None
        server += reached == b"0"
        following = f"{layout}:{server}:{int(reached)}" if server < len(addresses) else ""
        return following, [key.decode() for key in keys]

    async def close(self) -> None:
        await self._tasks.stop()
        await self.subscriptions.close()
        await asyncio.gather(
            self._topology.close(),
            *(connection.close() for connection in self._connections.values()),
        )

    def _connection(self, address: Address, purpose: _Purpose) -> PipelinedConnection:
        connection = self._connections.get((address, purpose))
        if connection is None:
            # The count may just have fallen to 0, and this connection outlasts that.
            wait = max(1, self._wait_replicas) if purpose is _Purpose.DURABLE else 0
            connection = self._connections[address, purpose] = PipelinedConnection(
                pool_for(address, self._url), wait
            )
        return connection

    def _record_failure(self, error: Exception) -> None:
        metrics.REDIS_FAILURES.inc()
        if (kind := type(error).__name__) != self._last_failure:
            self._last_failure = kind
            log.warning("redis command failed", kind=kind, cause=str(error))

    async def _check_servers(self) -> None:
        for address in set(self._primaries.addresses):
            connection = self._connection(address, _Purpose.PROBE)
            await check_version(connection, address, self._url.layout)
            await check_no_eviction(connection, address)

    async def _check_format(self, serves: bool) -> None:
        connection = self._connection(self._primaries.of(FORMAT_KEY), _Purpose.PROBE)

        async def run(script: Script, keys: Sequence[str], *args: Argument) -> Any:
            """Unlike `_run`, it raises the failure's own cause."""
            return await connection.send(len(keys), *keys, *args, script=script)

        stored = await read_format(run, self.scan)
        if serves and stored.is_unmigrated:
            raise Unmigrated
        if serves and not stored.version:
            await adopt_if_empty(run)

    async def _choose_waiting(self, asked: int | None, serves: bool) -> None:
        """A migration is never refused: it can be run again."""
        primaries = {
            address: self._connection(address, _Purpose.PROBE)
            for address in self._primaries.addresses
        }
        if asked is not None:
            self._wait_replicas = asked
        elif serves and await find_safeguard(primaries, self._url.layout) is Safeguard.REPLICA:
            self._wait_replicas = 1
        else:
            self._waits_while_replicated = serves
            answers = [await can_wait_for_replica(each) for each in primaries.values()]
            self._wait_replicas = int(all(answers))

    async def _keep_monitoring(self) -> None:
        while True:
            await asyncio.sleep(_MONITOR_SECONDS)
            try:
                await self._switch_to(await self._topology.discover())
            except FAILURES as error:
                self._record_failure(error)  # The primaries last known may well still serve.
            await asyncio.gather(*map(self._probe, set(self._primaries.addresses)))

    async def _keep_measuring(self) -> None:
        while True:
            addresses = set(self._primaries.addresses)
            connections = [self._connection(address, _Purpose.PROBE) for address in addresses]
            metrics.REDIS_MEMORY.set(max(await asyncio.gather(*map(memory_ratio, connections))))
            if None not in (counts := await asyncio.gather(*map(replica_count, connections))):
                metrics.REDIS_REPLICAS.set(min(each or 0 for each in counts))
            await asyncio.sleep(_MEASURE_SECONDS)

    async def _switch_to(self, primaries: Primaries) -> None:
        if primaries != self._primaries:
            log.info(
                "redis primaries changed", primaries=sorted(set(map(str, primaries.addresses)))
            )
            self._primaries = primaries
            self._down.clear()
            self._demoted.clear()
            self.subscriptions.move_to(primaries)
            for address in {address for address, _ in self._connections} - {*primaries.addresses}:
                self._disconnect(address)

    async def _probe(self, address: Address) -> None:
        connection = self._connection(address, _Purpose.PROBE)
        try:
            if self._url.layout is Layout.CLUSTER:  # There a replica redirects to its primary.
                await connection.send("PING")
            else:
                await check_is_primary(connection)
            if self._waits_while_replicated:
                self._wait_replicas = int(await can_wait_for_replica(connection))
        except FAILURES as error:
            metrics.REDIS_FAILURES.inc()
            self._mark_down(address, error)
            return
        if address in self._demoted:
            self._demoted.remove(address)
            self.subscriptions.move_to(self._primaries)
        if address in self._down:
            log.info("redis is back", address=str(address))
            self._last_failure = ""
            self._down.remove(address)

    def _mark_down(self, address: Address, error: Exception) -> None:
        """A managed Redis fails over by repointing its address, and may leave connections open to
        the demoted server. Only a new connection reaches the new primary."""
        if address not in self._down:
            log.warning("redis is away", address=str(address), cause=str(error))
        self._down.add(address)
        if isinstance(error, ReadOnlyError):
            self._demoted.add(address)
            self._disconnect(address)

    def _disconnect(self, address: Address) -> None:
        for key in [key for key in self._connections if key[0] == address]:
            self._tasks.start(self._connections.pop(key).close())
