"""The table service's keys. No log is rewritten, since the positions' tags cover its bytes."""

from sqlalchemy import Connection, select

from bura_cli.migration import old_keys
from bura_cli.migration.bulk_redis import Command, batches, pairs
from bura_cli.migration.job import Job
from bura_cli.migration.lasting.results import results_in
from bura_cli.migration.lasting.tables import packed_logs
from bura_players.matches import store
from bura_players.storage.schema.matches import matches
from bura_players.times import DAY_MS
from bura_table.storage import tombstones
from bura_table.storage.archived import log_of
from bura_table.storage.keys import SHARD_KEYS, TableKeys, pattern_of, table_id_in, table_keys
from bura_table.storage.packing import compressed


async def merge_deadlines(job: Job) -> None:
    for number, shard in enumerate(SHARD_KEYS):
        twin = old_keys.of_shard(number, "house-deadlines")
        await job.redis.change(*merging(twin, into=shard.deadlines))


def merging(twin: str, into: str) -> list[Command]:
    return [("ZUNIONSTORE", into, 2, into, twin, "AGGREGATE", "MIN"), ("UNLINK", twin)]


async def requeue_results(job: Job) -> None:
    """The matchmaker has yet to free these seats, and perhaps to score a tournament's match."""
    for number, shard in enumerate(SHARD_KEYS):
        async for match in results_in(job, number):
            await _bring_back_log(job, table_keys(match.table.id))
            await job.redis.change(("ZADD", shard.matchmaker_outbox, 0, match.table.id))
        await job.keep_unreadable()
        await job.redis.delete(old_keys.result_outboxes(number))


async def _bring_back_log(job: Job, keys: TableKeys) -> None:
    """A result is now made from its log, which used to leave Redis once the archive had it."""
    asked: list[Command] = [("EXISTS", keys.log), ("GET", keys.archive)]
    has_log, packed = await job.redis.ask_all(asked, may_be_wrong=True)
    is_gone = packed is None or (isinstance(packed, bytes) and packed.startswith(tombstones.PREFIX))
    if is_gone and not has_log and (archived := await job.sql(store.get, keys.id)):
        await job.redis.change(("SET", keys.archive, compressed(log_of(archived))))


async def retire_packed_logs(job: Job) -> None:
    """One that could still be asked for goes to the outbox, so that its table leaves a tombstone.
    One that SQL lacks is a load test's, or is damaged, and expires as it would have."""
    bookings = old_keys.pairing("bookings")
    async for names in packed_logs(job):
        finished_ms = await job.sql(_finish_times, list(map(table_id_in, names)))
        stored, old = list(map(table_keys, finished_ms)), []
        questions = [
            question
            for keys in stored
            for question in (
                *(("ZSCORE", outbox, keys.id) for outbox in SHARD_KEYS[keys.shard].outboxes),
                ("HEXISTS", bookings, keys.id),
            )
        ]
        replies = batches(await job.redis.ask_all(questions), 3)
        for keys, awaited in zip(stored, replies, strict=True):
            if any(awaited) or finished_ms[keys.id] > job.began_ms - DAY_MS:
                outbox = SHARD_KEYS[keys.shard].archive_outbox
                await job.redis.change(("ZADD", outbox, 0, keys.id), ("PERSIST", keys.archive))
            else:
                old.append(keys.archive)
        await job.redis.delete(old)


def _finish_times(connection: Connection, table_ids: list[str]) -> dict[str, int]:
    query = select(matches.c.table_id, matches.c.finished_ms)
    return dict(connection.execute(query.where(matches.c.table_id.in_(table_ids))).all())


async def split_chats(job: Job) -> None:
    """A chat's hash also held the table's mutes and options, and when each seat was last seen."""
    async for names in job.redis.keys(pattern_of("chat")):
        asked = ((command, name) for name in names for command in ("PEXPIRETIME", "HGETALL"))
        replies = pairs(await job.redis.ask_all(asked, may_be_wrong=True))
        for name, (expires_ms, flat) in zip(names, replies, strict=True):
            if isinstance(flat, list):
                keys = table_keys(table_id_in(name))
                await job.redis.change(*_moves(keys, dict(pairs(flat)), expires_ms))


def _moves(keys: TableKeys, chat: dict[bytes, bytes], expires_ms: int) -> list[Command]:
    moves: list[Command] = []
    for field, value in chat.items():
        if field == b"mutes":
            moves.append(("SET", keys.mutes, value, *("PXAT", expires_ms) * (expires_ms > 0)))
        elif field in (b"arranged", b"claims"):
            moves.append(("HSET", keys.options, field, value))
        elif field.startswith(b"seen:"):
            moves.append(("HSET", keys.seen, field.removeprefix(b"seen:"), value))
        else:
            continue
        moves.append(("HDEL", keys.chat, field))
    return moves
