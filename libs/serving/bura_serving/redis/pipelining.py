"""Automatic pipelining: the commands of one event-loop iteration are sent as one batch.

`WAIT` covers only the writes made on its own connection. redis-py's clients take any connection
from a pool for each command, and so cannot share one `WAIT` among concurrent callers.
"""

import asyncio
from collections.abc import Callable
from contextvars import Context
from typing import Any, NamedTuple, cast

import hiredis
from redis.asyncio import Connection, ConnectionPool
from redis.exceptions import NoScriptError, RedisError, ResponseError

from bura_serving.redis.connections import FAILURES, Argument
from bura_serving.redis.script import Script
from bura_serving.runtime.cpu import Bill, current_bill

TIMEOUT_SECONDS = 2.0
WAIT_MS = 1000
MAX_BATCH = 500
MAX_QUEUED = 100_000
_MOST_BILLED_SECONDS = 0.05
"""For one script. Redis has only a wall clock, which also runs while Redis is held up."""

_encode = cast(Callable[[tuple[Argument, ...]], bytes], hiredis.pack_command)
_TIME = _encode(("TIME",))


class Unconfirmed(RedisError):
    """The command may or may not have run, and an immediate retry would not help."""


class _Command(NamedTuple):
    words: tuple[Argument, ...]
    script: Script | None
    reply: asyncio.Future[Any]
    bill: Bill | None
    """Who pays for Redis's time. Its clock stands still in a script, so it is read either side."""


class PipelinedConnection:
    def __init__(self, pool: ConnectionPool, wait_replicas: int = 0) -> None:
        self._connection: Connection = pool.make_connection()  # type: ignore[no-untyped-call]
        self._wait_replicas = wait_replicas
        self._queue: list[_Command] = []
        self._loaded: set[Script] = set()
        self._sender: asyncio.Task[None] | None = None

    def send(self, *words: Argument, script: Script | None = None) -> asyncio.Future[Any]:
        if len(self._queue) >= MAX_QUEUED:
            raise Unconfirmed("too many commands are waiting")
        loop = asyncio.get_running_loop()
        reply = loop.create_future()
        bill = current_bill.get()
        is_timed = script and bill and bill.is_throttled  # A move's scripts are short, and many.
        self._queue.append(_Command(words, script, reply, bill if is_timed else None))
        if self._sender is None:
            self._sender = loop.create_task(self._send_queue(), context=Context())
        return reply

    async def close(self) -> None:
        if self._sender:
            await asyncio.wait([self._sender])
        await self._connection.disconnect(nowait=True)

    async def _send_queue(self) -> None:
        try:
            while self._queue:
                batch, self._queue = self._queue[:MAX_BATCH], self._queue[MAX_BATCH:]
                try:
                    async with asyncio.timeout(TIMEOUT_SECONDS):
                        replies = await self._exchange(batch)
                except FAILURES as error:
                    await self._connection.disconnect(nowait=True)
                    batch, self._queue = batch + self._queue, []
                    timed_out = isinstance(error, TimeoutError)
                    replies = [Unconfirmed("no answer") if timed_out else error] * len(batch)
                for command, reply in zip(batch, replies, strict=True):
                    if command.reply.done():
                        continue
                    if isinstance(reply, Exception):
                        command.reply.set_exception(reply.with_traceback(None))
                    else:
                        command.reply.set_result(reply)
        finally:
            self._sender = None

    async def _exchange(self, batch: list[_Command]) -> list[Any]:
        if not self._connection.is_connected:
            self._loaded.clear()
        packed = [self._pack(command) for command in batch]
        if self._wait_replicas:
            packed.append(_encode(("WAIT", self._wait_replicas, WAIT_MS)))
        await self._connection.send_packed_command(b"".join(packed), check_health=False)
        replies = [
            await (self._read_timed_reply(each.bill) if each.bill else self._read_reply())
            for each in batch
        ]
        if self._wait_replicas:
            reached = await self._read_reply()
            if isinstance(reached, Exception) or reached < self._wait_replicas:
                short = Unconfirmed(f"fewer than {self._wait_replicas} replicas confirmed a write")
                return [reply if isinstance(reply, Exception) else short for reply in replies]
        return replies

    def _pack(self, command: _Command) -> bytes:
        words, script = command.words, command.script
        if script in self._loaded:
            words = (b"EVALSHA", script.sha, *words)
        elif script:
            self._loaded.add(script)
            words = (b"EVAL", script.source, *words)
        return _TIME + _encode(words) + _TIME if command.bill else _encode(words)

    async def _read_timed_reply(self, bill: Bill) -> Any:
        before, reply, after = [await self._read_reply() for _ in range(3)]
        if isinstance(before, list) and isinstance(after, list):
            seconds = int(after[0]) - int(before[0]) + (int(after[1]) - int(before[1])) / 1e6
            bill.add(min(max(seconds, 0), _MOST_BILLED_SECONDS))
        return reply

    async def _read_reply(self) -> Any:
        try:
            return await self._connection.read_response()
        except ResponseError as error:
            if isinstance(error, NoScriptError):
                self._loaded.clear()
            return error
