"""Sharded pub/sub, which may lose messages: a listener is told when it may have missed some."""

import asyncio
from collections.abc import Callable

from redis.asyncio.connection import Connection

from bura_serving.redis.connections import FAILURES, connection_to, pack
from bura_serving.redis.topology import Primaries
from bura_serving.redis.url import Address, RedisUrl
from bura_serving.runtime.tasks import Tasks

Listener = Callable[[bytes | None], None]
"""Gets each message, and None whenever the subscription has just been made or made again."""

_PING_SECONDS = 2
_RETRY_SECONDS = 0.2


class Subscriptions:
    def __init__(self, url: RedisUrl, primaries: Primaries) -> None:
        self._url = url
        self._primaries = primaries
        self._listeners: dict[str, list[Listener]] = {}
        self._feeds: dict[Address, _Feed] = {}
        self._tasks = Tasks()

    def add(self, channel: str, listener: Listener) -> None:
        if channel in self._listeners:
            self._listeners[channel].append(listener)
        else:
            self._listeners[channel] = [listener]
            self._feed_of(channel).subscribe(channel)

    def remove(self, channel: str, listener: Listener) -> None:
        self._listeners[channel].remove(listener)
        if not self._listeners[channel]:
            del self._listeners[channel]
            self._feed_of(channel).unsubscribe(channel)

    def move_to(self, primaries: Primaries) -> None:
        """A subscriber is not told that its server was demoted, so each is moved by hand."""
        self._primaries = primaries
        for feed in self._feeds.values():
            feed.task.cancel()
        self._feeds = {}
        for channel in self._listeners:
            self._feed_of(channel).subscribe(channel)

    async def close(self) -> None:
        await self._tasks.stop()

    def _feed_of(self, channel: str) -> "_Feed":
        address = self._primaries.of(channel)
        if address not in self._feeds:
            connection = connection_to(address, self._url)
            self._feeds[address] = _Feed(connection, self._deliver, self._tasks)
        return self._feeds[address]

    def _deliver(self, channel: str, message: bytes | None) -> None:
        for listener in tuple(self._listeners.get(channel, ())):
            listener(message)


class _Feed:
    """The subscriptions on one server."""

    def __init__(
        self, connection: Connection, deliver: Callable[[str, bytes | None], None], tasks: Tasks
    ) -> None:
        self._connection = connection
        self._deliver = deliver
        self._channels: set[str] = set()
        self._changed: set[str] = set()
        self._wake = asyncio.Event()
        self._was_heard = True
        self.task = tasks.start(self._run())

    def subscribe(self, channel: str) -> None:
        self._channels.add(channel)
        self._note_change(channel)

    def unsubscribe(self, channel: str) -> None:
        self._channels.discard(channel)
        self._note_change(channel)

    def _note_change(self, channel: str) -> None:
        self._changed.add(channel)
        self._wake.set()

    async def _run(self) -> None:
        while True:
            try:
                async with asyncio.timeout(_PING_SECONDS):
                    await self._connection.connect()  # type: ignore[no-untyped-call]
                self._changed, self._was_heard = set(self._channels), True
                self._wake.set()
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._read())
                    group.create_task(self._send_changes())
                    group.create_task(self._ping())
            except* FAILURES:
                self._changed.clear()
            finally:
                await self._connection.disconnect(nowait=True)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _read(self) -> None:
        while True:
            kind, channel, *rest = await self._connection.read_response()
            self._was_heard = True
            if kind == b"smessage":
                self._deliver(channel.decode(), rest[0])
            elif kind == b"ssubscribe":
                self._deliver(channel.decode(), None)
            elif kind == b"sunsubscribe" and channel.decode() in self._channels:
                self._note_change(channel.decode())

    async def _send_changes(self) -> None:
        while await self._wake.wait():
            self._wake.clear()
            changed, self._changed = self._changed, set()
            await self._send(
                *[("SSUBSCRIBE" if c in self._channels else "SUNSUBSCRIBE", c) for c in changed]
            )

    async def _ping(self) -> None:
        while self._was_heard:
            self._was_heard = False
            await self._send(("PING",))
            await asyncio.sleep(_PING_SECONDS)
        raise TimeoutError

    async def _send(self, *commands: tuple[str, ...]) -> None:
        if not self._connection.is_connected:
            raise ConnectionError
        packed = b"".join(map(pack, commands))
        await self._connection.send_packed_command(packed, check_health=False)
