"""Sharded pub/sub, which delivers at most once: a listener is told when it may have missed some.

Each primary has one redis-py `PubSub`. Its `ClusterPubSub` would cover them all, but polls them in
turn, so a message waits while idle ones time out, and a timeout short enough keeps the CPU busy.
"""

import asyncio
from collections.abc import Callable

from redis.asyncio import ConnectionPool
from redis.asyncio.client import PubSub

from bura_serving.redis.connections import FAILURES, pool_for
from bura_serving.redis.topology import Primaries
from bura_serving.redis.url import Address, RedisUrl
from bura_serving.runtime.tasks import Tasks, report_failure

Listener = Callable[[bytes | None], None]
"""Gets each message, and None whenever the subscription has just been made or made again."""

_PING_SECONDS = 2
_RETRY_SECONDS = 0.2


class Subscriptions:
    def __init__(self, url: RedisUrl, primaries: Primaries) -> None:
        self._url = url
        self._primaries = primaries
        self._listeners: dict[str, list[Listener]] = {}
        self._subscribers: dict[Address, _Subscriber] = {}
        self._tasks = Tasks()

    def add(self, channel: str, listener: Listener) -> None:
        if channel in self._listeners:
            self._listeners[channel].append(listener)
        else:
            self._listeners[channel] = [listener]
            self._subscriber_of(channel).subscribe(channel)

    def remove(self, channel: str, listener: Listener) -> None:
        self._listeners[channel].remove(listener)
        if not self._listeners[channel]:
            del self._listeners[channel]
            self._subscriber_of(channel).unsubscribe(channel)

    def move_to(self, primaries: Primaries) -> None:
        """Redis does not tell subscribers that their server was demoted, so all resubscribe."""
        self._primaries = primaries
        for subscriber in self._subscribers.values():
            subscriber.task.cancel()
        self._subscribers = {}
        for channel in self._listeners:
            self._subscriber_of(channel).subscribe(channel)

    async def close(self) -> None:
        await self._tasks.stop()

    def _subscriber_of(self, channel: str) -> "_Subscriber":
        address = self._primaries.of(channel)
        if address not in self._subscribers:
            pool = pool_for(address, self._url)
            self._subscribers[address] = _Subscriber(pool, self._deliver, self._tasks)
        return self._subscribers[address]

    def _deliver(self, channel: str, message: bytes | None) -> None:
        for listener in tuple(self._listeners.get(channel, ())):
            try:
                listener(message)
            except Exception as error:  # One table's trouble must not deafen the others.
                report_failure(error)


class _Subscriber:
    """The subscriptions on one server."""

    def __init__(
        self, pool: ConnectionPool, deliver: Callable[[str, bytes | None], None], tasks: Tasks
    ) -> None:
        self._pubsub = PubSub(pool)
        self._deliver = deliver
        self._channels: set[str] = set()
        self._changed: set[str] = set()
        self._wake = asyncio.Event()
        self._has_replied = True
        self.task = tasks.keep_running(self._run)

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
                    await self._pubsub.connect()  # type: ignore[no-untyped-call]
                self._changed, self._has_replied = set(self._channels), True
                self._wake.set()
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._read())
                    group.create_task(self._send_changes())
                    group.create_task(self._ping())
            except* FAILURES:
                self._changed.clear()
            finally:
                await self._pubsub.aclose()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _read(self) -> None:
        while True:
            match await self._pubsub.get_message(timeout=None):
                case {"type": "smessage", "channel": channel, "data": data}:
                    self._deliver(channel.decode(), data)
                case {"type": "ssubscribe", "channel": channel}:
                    self._deliver(channel.decode(), None)
                case {"type": "sunsubscribe", "channel": name} if name.decode() in self._channels:
                    self._note_change(name.decode())  # As when its slot has moved.
            self._has_replied = True

    async def _send_changes(self) -> None:
        """One channel to a command, since a Cluster refuses a command that spans slots."""
        while await self._wake.wait():
            self._wake.clear()
            while self._changed:
                if (channel := self._changed.pop()) in self._channels:
                    await self._pubsub.ssubscribe(channel)
                else:
                    await self._pubsub.sunsubscribe(channel)

    async def _ping(self) -> None:
        """`PubSub`'s own health check does not notice a PING that goes unanswered."""
        while self._has_replied:
            self._has_replied = False
            await self._pubsub.ping()
            await asyncio.sleep(_PING_SECONDS)
        raise TimeoutError
