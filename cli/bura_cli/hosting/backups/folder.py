"""A folder of backups, each named for when it was made."""

from datetime import UTC, datetime
from pathlib import Path

from bura_cli.hosting.backups.file import Origin, origin_of

_NAMES = "bura-????????T??????Z.gz"


def next_in(folder: Path) -> Path:
    return folder / f"bura-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.gz"


def keep_last(count: int, newest: Path, origin: Origin) -> list[Path]:
    """Deletes only backups of the same stores as the newest: another may hold what these have
    lost. Returns those others."""
    earlier = sorted({*newest.parent.glob(_NAMES)} - {newest}, reverse=True)
    own = [path for path in earlier if origin_of(path) == origin]
    for path in own[count - 1 :]:
        path.unlink(missing_ok=True)
    return sorted({*earlier} - {*own})
