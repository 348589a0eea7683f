"""Loading keys beside the live ones, and then putting them in place, all in small steps."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence

from bura_serving.redis.client import Redis
from bura_serving.redis.connections import Argument
from bura_serving.redis.copying import (
    KEYS_PER_STEP,
    STAGING_PREFIX,
    KeyPart,
    batches,
    by_tag,
    hash_tag,
)
from bura_serving.redis.script import Script
from bura_serving.redis.store_watch import MARK_PREFIX

_LOAD = Script(__file__, "load")
_PROMOTE = Script(__file__, "promote", when_full=True)
_UNLINK = Script(__file__, "unlink", when_full=True)
_ELEMENTS_PER_STEP = 1000


async def stage(redis: Redis, parts: Iterable[KeyPart]) -> None:
    for step in _steps(parts):
        same: dict[str, list[KeyPart]] = defaultdict(list)
        for part in step:
            same[hash_tag(part.name)].append(part)
        await asyncio.gather(*(_load(redis, each) for each in same.values()))


async def staged_keys(redis: Redis) -> AsyncIterator[list[str]]:
    """In batches, by the names that they will have."""
    async for names in redis.scan(f"{STAGING_PREFIX}*"):
        yield [name.removeprefix(STAGING_PREFIX) for name in names]


async def drop_staged(redis: Redis) -> None:
    async for names in redis.scan(f"{STAGING_PREFIX}*"):
        await delete(redis, names)


async def delete(redis: Redis, names: Iterable[str]) -> None:
    await asyncio.gather(*(redis.run(_UNLINK, same, durable=True) for same in _split(names)))


async def promote(redis: Redis, names: Iterable[str]) -> None:
    """Gives staged keys their names. Up to `KEYS_PER_STEP` of a hash tag get them atomically."""
    await asyncio.gather(*(_promote(redis, same) for same in _split(names)))


def _split(names: Iterable[str]) -> Iterator[list[str]]:
    for same in by_tag(names):
        yield from batches(same, KEYS_PER_STEP)


def _steps(parts: Iterable[KeyPart]) -> Iterator[list[KeyPart]]:
    step: list[KeyPart] = []
    elements = 0
    for part in parts:
        if part.name.startswith((MARK_PREFIX, STAGING_PREFIX)):
            continue  # They are not data, but a backup by 0.1.0's command may hold them.
        for offset in range(0, len(part.contents), _ELEMENTS_PER_STEP):
            contents = part.contents[offset : offset + _ELEMENTS_PER_STEP]
            step.append(part._replace(contents=contents, start=part.start + offset))
            elements += len(contents)
            if len(step) >= KEYS_PER_STEP or elements >= _ELEMENTS_PER_STEP:
                yield step
                step, elements = [], 0
    yield step


async def _load(redis: Redis, parts: list[KeyPart]) -> None:
    arguments: list[Argument] = []
    for part in parts:
        arguments += part.kind, part.life_ms, part.start, len(part.contents), *part.contents
    names = [STAGING_PREFIX + part.name for part in parts]
    await redis.run(_LOAD, names, *arguments, durable=True)


async def _promote(redis: Redis, names: Sequence[str]) -> None:
    pairs = [each for name in names for each in (STAGING_PREFIX + name, name)]
    await redis.run(_PROMOTE, pairs, durable=True)
