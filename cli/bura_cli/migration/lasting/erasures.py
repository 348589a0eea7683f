"""Deletions and erasures that were under way, and revoked tokens."""

from collections.abc import AsyncIterator

from sqlalchemy import Connection, select

from bura.internal.v1.feed_pb2 import Change, Revocation
from bura_cli.migration import old_keys
from bura_cli.migration.bulk_redis import BulkRedis, batches
from bura_cli.migration.job import Job
from bura_players.feed import changes
from bura_players.privacy import erasing
from bura_players.storage.schema.accounts import accounts, erased_accounts
from bura_players.storage.schema.store import changes as feed
from bura_players.times import now_ms
from bura_serving.auth.revocations import KEEP_SECONDS


async def being_erased(redis: BulkRedis) -> set[str]:
    """An operator's erasure stands. A deletion or a ban was listed before it was made, so it is a
    deletion only if the account has gone."""
    listed = [
        *await redis.member_texts(old_keys.DELETED),
        *await redis.member_texts(old_keys.REMOVED),
    ]
    exist = await redis.ask_all(("EXISTS", old_keys.account(each)) for each in listed)
    gone = {account_id for account_id, exists in zip(listed, exist, strict=True) if not exists}
    return gone | await redis.member_texts(old_keys.ERASED)


async def read_erasures(job: Job) -> AsyncIterator[list[str]]:
    for batch in batches(await being_erased(job.redis), 50):
        yield batch


async def write_erasures(job: Job, account_ids: list[str]) -> int:
    def begin(connection: Connection) -> int:
        column = erased_accounts.c
        begun = select(column.account_id).where(
            column.account_id.in_(account_ids), column.erased_ms.is_not(None)
        )
        new = set(account_ids).difference(connection.scalars(begun))
        for account_id in new:
            erasing.begin(connection, account_id, now_ms())
        return len(new)

    return await job.sql(begin)


async def read_revocations(job: Job) -> AsyncIterator[list[Revocation]]:
    async for page in job.redis.members(old_keys.REVOCATIONS):
        found = []
        for stored in page:
            with job.decoding(old_keys.REVOCATIONS, stored, stored.hex().encode()):
                found.append(Revocation.FromString(stored))
        yield found


async def write_revocations(job: Job, revocations: list[Revocation]) -> int:
    return await job.sql(_append_new, revocations)


async def read_seated(job: Job) -> AsyncIterator[list[str]]:
    async for page in job.redis.members(old_keys.pairing("seats")):
        yield [entry.partition(b"|")[0].decode(errors="replace") for entry in page]


async def write_revocations_of_seated(job: Job, account_ids: list[str]) -> int:
    """A table may now take an expired token, and the old list forgot those after an hour."""

    def append(connection: Connection) -> int:
        query = select(accounts.c.id, accounts.c.generation, accounts.c.ban).where(
            accounts.c.id.in_(account_ids), accounts.c.generation > 0
        )
        revocations = [
            Revocation(account_id=row.id, generation=row.generation, banned=row.ban is not None)
            for row in connection.execute(query)
        ]
        return _append_new(connection, revocations)

    return await job.sql(append)


def _append_new(connection: Connection, revocations: list[Revocation]) -> int:
    for each in revocations:
        each.keep_seconds = KEEP_SECONDS
    new = dict.fromkeys(Change(revocation=each).SerializeToString() for each in revocations)
    for stored in connection.scalars(select(feed.c.change).where(feed.c.change.in_(list(new)))):
        new.pop(stored, None)
    changes.append(connection, list(map(Change.FromString, new)))
    return len(new)
