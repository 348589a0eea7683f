"""Making a backup, while play goes on."""

import shutil
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import grpc

from bura_cli.failure import Failure
from bura_cli.hosting.backups.archive import (
    Archive,
    ArchiveFailed,
    ArchiveLocation,
    describe_rows,
    reach_archive,
)
from bura_cli.hosting.backups.file import STANDARD_OUTPUT, BackupWriter, Origin, writing
from bura_cli.hosting.backups.folder import keep_last, next_in
from bura_cli.hosting.backups.key_order import read_all
from bura_cli.hosting.backups.stores import Store, reach_redis, warn
from bura_serving.redis.client import Redis
from bura_serving.redis.copying import UnknownKind
from bura_serving.redis.hold import results_held
from bura_serving.redis.last_backup import note_backup
from bura_serving.redis.settings import RedisSettings
from bura_serving.redis.store_watch import Marks
from bura_serving.refusals import Refused

_NOT_SAVED = "No backup was made."
_NEEDS_ARCHIVE = (
    f"This deployment keeps its finished matches in an archive. {_NOT_SAVED} "
    "Set BURA_ARCHIVE_ADDRESS and BURA_SECRET, or leave the matches out with --only redis."
)


async def back_up(
    settings: RedisSettings | None,
    path: Path,
    location: ArchiveLocation | None = None,
    only: Store | None = None,
    keep: int | None = None,
    operator: str = "",
) -> None:
    """`path` may be a folder, in which the last `keep` backups of these stores are kept."""
    folder = path if path != STANDARD_OUTPUT and path.is_dir() else None  # noqa: ASYNC240
    if keep and not folder:
        raise Failure(f"--keep needs a folder, and {path} is not one.")
    path = next_in(folder) if folder else path
    try:
        async with reach_redis(settings, only_reads=True) as redis:
            marks = await redis.watch.read_marks() if redis else Marks()
            _check_marks(marks, path)
            async with reach_archive(location) as archive:
                if marks.archive and not archive and not only:
                    raise Failure(_NEEDS_ARCHIVE)
                origin = await _origin(redis, archive, operator) if folder else None
                with writing(path, bool(redis), bool(archive), origin) as writer:
                    saved = await _copy(redis, archive, writer)
                    if origin and origin != await _origin(redis, archive, operator):
                        raise Failure(f"A store was restored or emptied midway. {_NOT_SAVED}")
            if redis and (archive or not marks.archive):
                with suppress(Refused):  # The backup is made, whatever becomes of Redis now.
                    await note_backup(redis, _volume_ratio(path))
    except ArchiveFailed as failure:
        is_away = settings and failure.code is grpc.StatusCode.UNAVAILABLE
        advice = " To save Redis alone, add --only redis." if is_away else ""
        raise Failure(f"{failure} {_NOT_SAVED}{advice}") from None
    except Refused:
        raise Failure(f"Redis stopped answering midway. {_NOT_SAVED}") from None
    except UnknownKind as error:
        raise Failure(f"The key {error}, which this release cannot copy. {_NOT_SAVED}") from None
    is_piped = path == STANDARD_OUTPUT
    print(
        f"Saved {' and '.join(saved)}{'' if is_piped else f' in {path}'}. "
        "It holds cards and password hashes: keep it private.",
        file=sys.stderr if is_piped else sys.stdout,
    )
    if keep:
        _rotate(keep, path, origin)


async def _origin(redis: Redis | None, archive: Archive | None, operator: str) -> Origin | None:
    """None if a store cannot be told from another."""
    witnesses = await redis.watch.witnesses("read") if redis else []
    identity = await archive.identity(operator) if archive else ""
    if identity is None or 0 in witnesses:
        return None
    return Origin(" ".join(map(str, witnesses)), identity)


def _rotate(keep: int, newest: Path, origin: Origin | None) -> None:
    if not origin:
        warn(
            "No backup was deleted, since this store cannot be told from another: "
            "no service has used this Redis, or the archive takes no writes."
        )
    elif others := keep_last(keep, newest, origin):
        warn(
            "These are not known to be backups of the same data, so they stay until you delete "
            f"them: {' '.join(path.name for path in others)}"
        )


def _volume_ratio(path: Path) -> float:
    if path == STANDARD_OUTPUT or not path.is_file():
        return 0
    _, used, free = shutil.disk_usage(path)
    return used / max(1, used + free)


def _check_marks(marks: Marks, path: Path) -> None:
    if marks.is_fenced:
        raise Failure(f"A restore of this Redis has not finished. {_NOT_SAVED}")
    if marks.emptied and path != STANDARD_OUTPUT and path.exists():
        raise Failure(
            f"Redis has lost its data within the last day, and {path} may be the copy that has it. "
            "Restore that, or choose another name."
        )
    if marks.emptied:
        warn("Redis has lost its data within the last day. Keep the backups from before that.")


async def _copy(redis: Redis | None, archive: Archive | None, writer: BackupWriter) -> list[str]:
    """The archive comes last, since that is where matches move to. Returns what was saved."""
    saved = []
    async with AsyncExitStack() as hold:
        if redis:
            await hold.enter_async_context(results_held(redis))
            witnesses = await redis.watch.witnesses("read")
            async for part in read_all(redis):
                writer.add_key(part)
            saved.append(f"{writer.keys:,} keys")
        if archive:
            dump = archive.dump()
            response = await anext(dump)
        if redis:
            await _check_undisturbed(redis, witnesses)
    if archive:
        writer.add_piece(response.piece)
        async for response in dump:
            writer.add_piece(response.piece)
        if not response.counts:
            raise Failure(f"The archive's dump was cut short. {_NOT_SAVED}")
        saved.append(describe_rows(response.counts))
    return saved


async def _check_undisturbed(redis: Redis, witnesses: list[int]) -> None:
    """A witness that was absent may since have been set by the first service to start."""
    now = await redis.watch.witnesses("read")
    is_same = all(old == new or old == 0 < new for old, new in zip(witnesses, now, strict=False))
    if not is_same or (await redis.watch.read_marks()).is_fenced:
        raise Failure(f"Redis was restored or emptied midway. {_NOT_SAVED}")
