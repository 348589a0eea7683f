"""Logical dump and restore of Bura's keys, which unlike `DUMP` works across Redis versions."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import NamedTuple

from bura_serving.redis.client import FORMAT_KEY, Redis
from bura_serving.redis.script import Script

_DUMP = Script(__file__, "dump", when_full=True)
_LOAD = Script(__file__, "load")
_ALL = "bura:*"
_CHUNK = 1000
_KEYS_PER_BATCH = 200


class StoredKey(NamedTuple):
    name: str
    kind: str
    life_ms: int
    """The TTL: negative for a key that does not expire."""
    contents: list[bytes]


async def read_all(redis: Redis) -> AsyncIterator[StoredKey]:
    """The persistent keys of one hash tag are read atomically, as scripts change them together.

    Volatile keys come afterwards, from a scan of their own: a log that became an archive meanwhile
    is then found, and a match is never in the ratings without its mark of having been counted.
    """
    persistent: dict[str, set[str]] = defaultdict(set)
    async for names in redis.scan(_ALL):
        for name in names:
            persistent[_hash_tag(name)].add(name)
    for groups in _batches(persistent.values()):
        for key in await _dump(redis, groups, "persistent"):
            yield key
    async for names in redis.scan(_ALL):
        for key in await _dump(redis, [[name] for name in names], "volatile"):
            yield key


async def holds_data(redis: Redis) -> bool:
    async for names in redis.scan(_ALL):
        if set(names) - {FORMAT_KEY}:
            return True
    return False


async def write_key(redis: Redis, key: StoredKey) -> None:
    if key.name == FORMAT_KEY:
        return  # Connecting has set it, and an older backup's would lower it.
    for start in range(0, len(key.contents), _CHUNK):
        chunk = key.contents[start : start + _CHUNK]
        await redis.run(_LOAD, [key.name], key.kind, key.life_ms, start, *chunk)


async def _dump(redis: Redis, groups: Iterable[list[str]], which: str) -> list[StoredKey]:
    dumps = await asyncio.gather(*(redis.run(_DUMP, names, which) for names in groups))
    return [
        StoredKey(name.decode(), kind.decode(), life_ms, contents)
        for dump in dumps
        for name, kind, life_ms, contents in dump
    ]


def _batches(groups: Iterable[set[str]]) -> Iterator[list[list[str]]]:
    """Redis does nothing else while it reads a batch, and must answer within the timeout."""
    batch: list[list[str]] = []
    size = 0
    for names in groups:
        batch.append(sorted(names))
        if (size := size + len(names)) >= _KEYS_PER_BATCH:
            yield batch
            batch, size = [], 0
    yield batch


def _hash_tag(name: str) -> str:
    return name.partition("{")[2].partition("}")[0]
