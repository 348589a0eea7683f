"""Reading Bura's keys in small steps, in a form that, unlike `DUMP`'s, any Redis can load."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.redis.store_watch import MARK_PREFIX

KINDS = ("string", "list", "hash", "set", "zset")
STAGING_PREFIX = "bura:staged:"
"""A restore loads each key under this prefix first. The hash tag stays the same."""
KEYS_PER_STEP = 100

_DUMP = Script(__file__, "dump", when_full=True)
_DUMP_PAGE = Script(__file__, "dump_page", when_full=True)
_PAGE = 200

Item = TypeVar("Item")


class UnknownKind(Exception):
    """A key is of a Redis type that cannot be copied."""


class KeyPart(NamedTuple):
    """A key, or one page of a long one."""

    name: str
    kind: str
    life_ms: int
    """The TTL: negative for a key that does not expire."""
    contents: list[bytes]
    start: int = 0
    """How many of the key's elements came in earlier parts."""


class Group(NamedTuple):
    """Keys of one hash tag, as they were at one moment."""

    keys: list[KeyPart]
    scores: list[bytes | None]


async def data_keys(redis: Redis, pattern: str = "bura:*") -> AsyncIterator[list[str]]:
    """In batches. A name may come twice."""
    async for names in redis.scan(pattern):
        if data := [name for name in names if not name.startswith((MARK_PREFIX, STAGING_PREFIX))]:
            yield data


async def read_each(redis: Redis, names: Iterable[str]) -> AsyncIterator[KeyPart]:
    """A short key is read atomically. A long one is read in pages, which have every element that
    was there throughout."""
    for batch in batches(names, KEYS_PER_STEP):
        reads = (_read(redis, [("", [name]) for name in same], (), _PAGE) for same in by_tag(batch))
        for groups in await asyncio.gather(*reads):
            for key in (key for group in groups for key in group.keys):
                if key.contents:
                    yield key
                else:
                    async for part in _pages(redis, key):
                        yield part


async def read_groups(
    redis: Redis, groups: Sequence[tuple[str, Sequence[str]]], indexes: Sequence[str] = ()
) -> list[Group]:
    """Each group is a member of the sorted sets `indexes`, and some keys. Its scores and its keys
    are read atomically, so it must be small. All share a hash tag."""
    return await _read(redis, groups, indexes, longest=0)


def hash_tag(name: str) -> str:
    return name.partition("{")[2].partition("}")[0]


def by_tag(names: Iterable[str]) -> Iterable[list[str]]:
    same: dict[str, list[str]] = defaultdict(list)
    for name in names:
        same[hash_tag(name)].append(name)
    return same.values()


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


async def _read(
    redis: Redis, groups: Sequence[tuple[str, Sequence[str]]], indexes: Sequence[str], longest: int
) -> list[Group]:
    found: list[Group] = []
    while rest := groups[len(found) :]:
        names = [*indexes, *(name for _, names in rest for name in names)]
        layout: list[int | str] = []
        for member, group_names in rest:
            layout += len(group_names), member
        for keys, scores in await redis.run(_DUMP, names, len(indexes), longest, *layout):
            found.append(Group([_key_part(*key) for key in keys], scores))
    return found


def _key_part(name: bytes, kind: bytes, life_ms: int, contents: list[bytes] | None) -> KeyPart:
    if kind.decode() not in KINDS:
        raise UnknownKind(f"{name.decode()!r} is a Redis {kind.decode()}")
    return KeyPart(name.decode(), kind.decode(), life_ms, contents or [])


async def _pages(redis: Redis, key: KeyPart) -> AsyncIterator[KeyPart]:
    cursor, start = None, 0
    while cursor != b"0":
        cursor, page = await redis.run(_DUMP_PAGE, [key.name], key.kind, cursor or 0, _PAGE)
        if page:
            yield key._replace(contents=page, start=start)
            start += len(page)
