"""Which keys must agree with each other, and so the order in which they are read and put back.

A match moves from a booking to a table, to an outbox, and then to the ratings and the archive. It
leaves a place only once it is in the next. Reading in that order finds every match, even if results
are not held back. While they are, it finds each match at exactly one stage.
"""

from collections.abc import AsyncIterator, Sequence
from itertools import chain

from bura_matchmaker.keys import BOOKING_KEYS
from bura_serving.redis.client import Redis
from bura_serving.redis.copying import (
    KEYS_PER_STEP,
    KeyPart,
    batches,
    data_keys,
    read_each,
    read_groups,
)
from bura_serving.redis.staging import delete, promote, staged_keys
from bura_table.storage.keys import (
    REPORT_KEYS,
    SHARD_KEYS,
    ShardKeys,
    pattern_of,
    table_id_in,
    table_keys,
)

_ATTEMPTS = 5
_LIVE_SUFFIXES = (":log", ":presence", ":chat")
_DRIVING_KEYS = [
    [key for shard in SHARD_KEYS for key in shard if key != shard.clock],
    list(BOOKING_KEYS),
]
"""Those that make a service act by itself: deadlines and outboxes, and then bookings."""


async def read_all(redis: Redis) -> AsyncIterator[KeyPart]:
    (bookings,) = await read_groups(redis, [("", BOOKING_KEYS)])
    for part in bookings.keys:
        yield part
    done = {*BOOKING_KEYS, *REPORT_KEYS, *chain.from_iterable(SHARD_KEYS)}

    table_ids: list[set[str]] = [set() for _ in SHARD_KEYS]
    async for names in data_keys(redis, pattern_of("log")):
        for table_id in map(table_id_in, names):
            table_ids[table_keys(table_id).shard].add(table_id)
    for shard, ids in zip(SHARD_KEYS, table_ids, strict=True):
        for part in await _read_shard(redis, shard, ids):
            yield part
        done.update(chain.from_iterable(map(_keys_of_table, ids)))

    for part in await _read_reports(redis):
        yield part
    for is_early in (True, False):
        async for names in data_keys(redis):
            wanted = (
                name
                for name in names
                if _is_read_early(name) == is_early
                and name not in done
                and not (name.startswith("bura:{tables-") and name.endswith(_LIVE_SUFFIXES))
            )
            async for part in read_each(redis, wanted):
                yield part


async def delete_all(redis: Redis) -> None:
    """A stalled service may act before it sees the fence, so first it loses all reason to."""
    for names in reversed(_DRIVING_KEYS):
        await delete(redis, names)
    async for names in data_keys(redis):
        await delete(redis, names)


async def promote_all(redis: Redis) -> None:
    """Seeing a booking without its log, a stalled matchmaker would deal the match again."""
    last = set(chain.from_iterable(_DRIVING_KEYS))
    async for names in staged_keys(redis):
        await promote(redis, set(names) - last)
    for names in _DRIVING_KEYS:
        await promote(redis, names)


async def _read_shard(redis: Redis, shard: ShardKeys, table_ids: set[str]) -> list[KeyPart]:
    """Adds the shard's newest tables to `table_ids`. If a match ends meanwhile it reads again, or
    the backup would have a result beside a log from before the end."""
    deadlines = (shard.deadlines, shard.house_deadlines)
    outboxes = [key for key in shard if key not in (shard.clock, *deadlines)]
    results = await _read_whole(redis, outboxes)
    for _ in range(_ATTEMPTS):
        scheduled = _members(await _read_whole(redis, deadlines))
        table_ids.update(member.decode() for _, member in scheduled)
        tables = await _read_tables(redis, table_ids, deadlines)
        before, results = results, await _read_whole(redis, outboxes)
        if _members(results) <= _members(before):
            break
    return [*tables, *results, *await _read_whole(redis, [shard.clock])]


async def _read_tables(
    redis: Redis, table_ids: set[str], deadlines: Sequence[str]
) -> list[KeyPart]:
    """Each table's keys are read atomically, with its deadline."""
    parts: list[KeyPart] = []
    schedules: list[list[bytes]] = [[] for _ in deadlines]
    for batch in batches(table_ids, KEYS_PER_STEP // 4):
        groups = await read_groups(
            redis, [(each, _keys_of_table(each)) for each in batch], deadlines
        )
        for table_id, group in zip(batch, groups, strict=True):
            parts += group.keys
            for schedule, score in zip(schedules, group.scores, strict=True):
                schedule += (table_id.encode(), score) if score else ()
    named = zip(deadlines, schedules, strict=True)
    return parts + [KeyPart(name, "zset", -1, schedule) for name, schedule in named if schedule]


async def _read_reports(redis: Redis) -> list[KeyPart]:
    """Reads again if a report is made or dismissed meanwhile, so that the index fits the texts."""
    index, *others = REPORT_KEYS
    for _ in range(_ATTEMPTS):
        before = await _read_whole(redis, [index])
        texts = await _read_whole(redis, others)
        if _members(await _read_whole(redis, [index])) == _members(before):
            break
    return before + texts


async def _read_whole(redis: Redis, names: Sequence[str]) -> list[KeyPart]:
    return [part async for part in read_each(redis, names)]


def _members(sorted_sets: list[KeyPart]) -> set[tuple[str, bytes]]:
    return {(part.name, member) for part in sorted_sets for member in part.contents[::2]}


def _keys_of_table(table_id: str) -> list[str]:
    keys = table_keys(table_id)
    return [key for key in keys[2:] if key != keys.channel]


def _is_read_early(name: str) -> bool:
    """A name is claimed before its account takes it. Ratings come before the marks of the matches
    that they count, so that no match can count twice."""
    return name.startswith("bura:account:") or name.endswith((":standings", ":opponents", "board"))
