"""Making a backup, while play goes on."""

import shutil
import sys
from contextlib import suppress
from datetime import UTC
from pathlib import Path

import grpc

from bura.internal.v1 import backup_pb2 as api
from bura_cli.failure import Failure
from bura_cli.hosting.backups.file import (
    STANDARD_OUTPUT,
    Damaged,
    Header,
    Origin,
    is_from_earlier_release,
    origin_of,
    writing,
)
from bura_cli.hosting.backups.folder import keep_last, name_in
from bura_cli.hosting.backups.players import (
    CALL_SECONDS,
    Players,
    PlayersLocation,
    describe_rows,
    reach_players,
    warn,
)


async def back_up(where: PlayersLocation, path: Path, keep: int | None = None) -> None:
    """`path` may be a folder, in which the last `keep` backups of this store are kept."""
    is_piped = path == STANDARD_OUTPUT
    is_folder = not is_piped and path.is_dir()  # noqa: ASYNC240
    if keep and not is_folder:
        raise Failure(f"--keep needs a folder, and {path} is not one.")
    try:
        async with reach_players(where) as players:
            dump = players.stub.DumpTables(api.DumpTablesRequest(), metadata=players.peer.metadata)
            response = await anext(responses := aiter(dump))
            origin = Origin(response.origin.store_id, response.origin.epoch)
            made = response.origin.made_at.ToDatetime(UTC)
            path = name_in(path, made) if is_folder else path
            _make_way(path, origin)
            with writing(path, Header(origin, made)) as add:
                async for response in responses:
                    add(response.piece)
                if not response.counts:
                    raise Failure("The dump was cut short.")
            await _note(players, path)
    except Failure as failure:
        raise Failure(f"{failure} No backup was made.") from None
    print(
        f"Saved {describe_rows(response.counts)} from {where.address}"
        f"{'' if is_piped else f' in {path}'}. "
        "It holds cards and password hashes: keep it private.",
        file=sys.stderr if is_piped else sys.stdout,
    )
    if keep and (others := keep_last(keep, path, origin)):
        warn(
            "These are not known to be backups of the same data, so they stay until you delete "
            f"them: {' '.join(each.name for each in others)}"
        )


def _make_way(path: Path, origin: Origin) -> None:
    """A file of that name may be the only copy of what was lost, or what a restore dropped."""
    if path == STANDARD_OUTPUT or not path.is_file():
        return
    if is_from_earlier_release(path):  # It names no store, and is the way back from an upgrade.
        _move_aside(path, "an earlier release's backup")
        return
    with suppress(Damaged):
        if (earlier := origin_of(path)).store_id != origin.store_id:
            raise Failure(
                f"{path} is a backup of another store, and may be the copy that has its data. "
                "Restore it, move it away, or choose another name."
            )
        if earlier.epoch != origin.epoch:
            _move_aside(path, "a backup from before the last restore or fresh start")


def _move_aside(path: Path, what: str) -> None:
    aside = path.with_name(f"{path.stem}-{path.stat().st_mtime_ns // 10**6}{path.suffix}")
    try:
        path.rename(aside)
    except OSError as error:
        raise Failure(f"Cannot write {aside}: {error.strerror}.") from None
    warn(f"{path} was {what}, and is now {aside}.")


async def _note(players: Players, path: Path) -> None:
    request = api.NoteBackupRequest(volume_ratio=_volume_ratio(path))
    try:
        await players.stub.NoteBackup(request, metadata=players.peer.metadata, timeout=CALL_SECONDS)
    except grpc.aio.AioRpcError as error:
        warn(f"The backup is whole, but the metrics will not show it: {error.details()}")


def _volume_ratio(path: Path) -> float:
    if path == STANDARD_OUTPUT or not path.is_file():
        return 0
    _, used, free = shutil.disk_usage(path)
    return used / max(1, used + free)
