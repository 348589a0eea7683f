"""Restoring a backup, under running services or none.

The file is verified, the services are fenced out, and all of it is loaded out of their sight: keys
under other names, and rows in an open transaction. Only then does the swap change anything. The
fence outlives a swap that is interrupted, so no service ever serves half a restore.
"""

import asyncio
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import grpc

from bura.internal.v1.archiving_pb2 import LoadTablesResponse
from bura_cli.failure import Failure
from bura_cli.hosting.backups.archive import (
    ArchiveFailed,
    ArchiveLocation,
    Load,
    describe_rows,
    reach_archive,
)
from bura_cli.hosting.backups.file import Contents, reading
from bura_cli.hosting.backups.key_order import delete_all, promote_all
from bura_cli.hosting.backups.stores import Store, reach_redis, warn
from bura_serving.calls.audit import AuditLog
from bura_serving.redis.client import Redis
from bura_serving.redis.copying import KeyPart, batches, data_keys
from bura_serving.redis.fence import Fence, NotHeld
from bura_serving.redis.settings import RedisSettings
from bura_serving.redis.staging import drop_staged, stage
from bura_serving.refusals import Refused

_ENTRIES_PER_BATCH = 100
_AUDIT_DAYS = 36_500
"""Until a matchmaker applies its own retention."""


def check(path: Path) -> None:
    with reading(path) as backup:
        contents = backup.verify()
    parts = [f"{contents.keys:,} keys"] * contents.has_redis
    parts += ["the archive" if contents.has_archive else "no archive"]
    print(f"{path} is whole. It was made at {_time_of(contents)}, with {' and '.join(parts)}.")
    _warn_if_unchecked(path, contents)


async def restore(
    settings: RedisSettings | None,
    path: Path,
    location: ArchiveLocation | None = None,
    only: Store | None = None,
    replace: bool = False,
    operator: str = "",
) -> None:
    job = _Restore(replace)
    try:
        with reading(path) as backup:
            contents = backup.verify()
            _warn_if_unchecked(path, contents)
            if only and not (contents.has_redis if only is Store.REDIS else contents.has_archive):
                raise Failure(f"{path} was made without that part.")
            async with (
                reach_redis(settings if contents.has_redis else None) as redis,
                reach_archive(location if contents.has_archive else None) as archive,
            ):
                if contents.has_archive and not archive and only is not Store.REDIS:
                    raise Failure(
                        f"{path} holds an archive. Set BURA_ARCHIVE_ADDRESS and BURA_SECRET, "
                        "or leave its matches out with --only redis."
                    )
                loaded = await job.run(backup, redis, archive.load() if archive else None)
                if redis and operator:
                    await _record(redis, operator, contents)
    except (Failure, Refused, NotHeld) as error:
        raise Failure(f"{_cause(error)} {job.outcome}") from None
    except asyncio.CancelledError:
        warn(f"Stopped. {job.outcome}")
        raise
    restored = [f"{contents.keys:,} keys"] * bool(redis)
    restored += [describe_rows(loaded.counts)] if loaded else []
    print(f"Restored {' and '.join(restored)}, as of {_time_of(contents)}.")
    if location and not contents.has_archive and not location.is_optional:
        print("The backup has no archive, so the archive keeps what it had.")
    if loaded and loaded.unerased_account_ids:
        accounts = " ".join(loaded.unerased_account_ids)
        warn(f"These accounts were erased after the backup. Erase them again: {accounts}")


class _Restore:
    def __init__(self, replace: bool) -> None:
        self._replace = replace
        self._is_swapping = False

    @property
    def outcome(self) -> str:
        """If it stops now."""
        if self._is_swapping:
            return "The restore is unfinished, and services wait for it. Run it again."
        return "Nothing was restored."

    async def run(
        self, backup: Iterable[KeyPart | bytes], redis: Redis | None, load: Load | None
    ) -> LoadTablesResponse | None:
        async with AsyncExitStack() as exits:
            if redis:
                self._replace |= (await redis.watch.read_marks()).swapping
                await self._check_empty(redis)
            if load:
                await load.begin(self._replace)
            if redis:
                fence = Fence(redis)
                await exits.enter_async_context(fence.held())
                exits.push_async_callback(_clean_up, redis)
                await drop_staged(redis)
            await _load(backup, redis, load)
            loaded = await load.finish() if load else None
            if redis:
                await fence.until_noticed()
                await self._check_empty(redis)  # A player may have come before the fence.
                self._is_swapping = True
                await fence.begin_swap()
            if load:
                self._is_swapping = True
                await load.commit()
            if redis:
                await delete_all(redis)
                await promote_all(redis)
                if load:  # No service may run before the next backup.
                    await redis.watch.read_marks(has_archive=True)
                await fence.end_swap()
        return loaded

    async def _check_empty(self, redis: Redis) -> None:
        if not self._replace and await anext(data_keys(redis), None) is not None:
            raise Failure("That Redis holds Bura's data already. To drop that, add --replace.")


async def _load(backup: Iterable[KeyPart | bytes], redis: Redis | None, load: Load | None) -> None:
    for batch in batches(backup, _ENTRIES_PER_BATCH):
        await asyncio.sleep(0)  # The fence's lease is renewed even while entries are skipped.
        if redis:
            await stage(redis, (each for each in batch if isinstance(each, KeyPart)))
        for each in batch:
            if load and isinstance(each, bytes):
                await load.add(each)


async def _record(redis: Redis, operator: str, contents: Contents) -> None:
    """The audit log has just lost its latest entries, and this one says why."""
    log = AuditLog(redis, "matchmaker", forward=None, keep_days=_AUDIT_DAYS)
    with suppress(Refused):
        await log.record(operator, "restore", detail=f"a backup of {_time_of(contents)}")


async def _clean_up(redis: Redis) -> None:
    with suppress(Refused):
        await drop_staged(redis)


def _cause(error: Exception) -> str:
    if isinstance(error, NotHeld):
        return "Another restore is running, or this one stalled for so long that it lost its turn."
    if isinstance(error, Refused):
        return "Redis stopped answering, or has no room for the backup beside what it holds."
    if isinstance(error, ArchiveFailed) and error.code is grpc.StatusCode.FAILED_PRECONDITION:
        return (
            "The archive holds data already. To drop that add --replace; to keep it, --only redis."
        )
    return str(error)


def _warn_if_unchecked(path: Path, contents: Contents) -> None:
    if not contents.has_checksum:
        warn(f"{path} lost its only checksum when it was unzipped, so damage may go unseen.")


def _time_of(contents: Contents) -> str:
    return f"{contents.made:%Y-%m-%d %H:%M:%S} UTC"
