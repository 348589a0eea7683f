"""Reading and changing much of Redis in small steps, through failovers."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from bura_cli.failure import Failure
from bura_serving.redis.client import Redis, StorageUnavailable
from bura_serving.redis.connections import Argument
from bura_serving.redis.script import Script
from bura_serving.redis.settings import RedisSettings

Command = tuple[Argument, ...]
Item = TypeVar("Item")

BATCH_SIZE = 500

_COMMANDS = Script(__file__, "commands", when_full=True)  # A migration is what frees the memory.
_PATIENCE_SECONDS = 30


def batches(items: Iterable[Item], size: int = BATCH_SIZE) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def pairs(flat: Sequence[Item]) -> list[tuple[Item, Item]]:
    return list(zip(flat[::2], flat[1::2], strict=True))


class BulkRedis:
    """Whatever it is asked may be done twice."""

    def __init__(self, client: Redis) -> None:
        self.client = client

    async def ask_all(self, commands: Iterable[Command], may_be_wrong: bool = False) -> list[Any]:
        """With `may_be_wrong`, the reply about a key of another type is an exception."""
        replies = []
        for batch in batches(commands, 4 * BATCH_SIZE):
            answered = await _patiently(partial(self.client.send_all, batch))
            for command, reply in zip(batch, answered, strict=True):
                if isinstance(reply, Exception) and not may_be_wrong:
                    raise Failure(f"No release wrote the key {command[1]!r}. Rename it.")
            replies += answered
        return replies

    async def ask(self, *command: Argument) -> Any:
        return (await self.ask_all([command]))[0]

    async def run(self, script: Script, keys: Sequence[str], *args: Argument) -> Any:
        return await _patiently(partial(self.client.run, script, keys, *args, durable=True))

    async def change(self, *commands: Command) -> None:
        """Atomically, so their keys share a hash tag."""
        if commands:
            keys = list({str(command[1]) for command in commands})
            words = [word for command in commands for word in (len(command), *command)]
            await self.run(_COMMANDS, keys, *words)

    async def delete(self, keys: Iterable[str]) -> None:
        for batch in batches(keys, 4 * BATCH_SIZE):
            commands = [("UNLINK", key) for key in batch]
            await _patiently(partial(self.client.send_all, commands, durable=True))

    async def keys(self, pattern: str, size: int = BATCH_SIZE) -> AsyncIterator[list[str]]:
        """A key may come twice, though not in one batch."""
        cursor, found = "", dict[str, None]()
        while True:
            cursor, page = await _patiently(partial(self.client.scan_page, pattern, cursor))
            found |= dict.fromkeys(page)
            if len(found) >= size or not cursor:
                for batch in batches(found, size):
                    yield batch
                found = {}
            if not cursor:
                return

    async def fields(
        self, key: str, size: int = BATCH_SIZE
    ) -> AsyncIterator[list[tuple[bytes, bytes]]]:
        """Those of a hash, with their values. One may come twice."""
        cursor = None
        while cursor != b"0":
            cursor, flat = await self.ask("HSCAN", key, cursor or 0, "COUNT", size)
            if flat:
                yield pairs(flat)

    async def members(self, key: str, start: int = 0) -> AsyncIterator[list[bytes]]:
        """Those of a sorted set that is not changing, in order."""
        while page := await self.ask("ZRANGE", key, start, start + BATCH_SIZE - 1):
            yield page
            start += len(page)

    async def member_texts(self, key: str) -> set[str]:
        return {member.decode() async for page in self.members(key) for member in page}


@asynccontextmanager
async def bulk_redis(settings: RedisSettings) -> AsyncIterator[BulkRedis]:
    client = await Redis.connect(settings, serves=False)
    try:
        yield BulkRedis(client)
    finally:
        await client.close()


async def _patiently(attempt: Callable[[], Awaitable[Item]]) -> Item:
    give_up_at = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return await attempt()
        except StorageUnavailable as error:
            if time.monotonic() > give_up_at:
                cause = str(error.__cause__ or "it is away, or has no memory left").rstrip(".")
                raise Failure(f"Redis failed: {cause}. Run the command again.") from None
        await asyncio.sleep(0.5)
