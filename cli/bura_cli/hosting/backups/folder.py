"""A folder of backups, each named for when it was made."""

from datetime import datetime
from pathlib import Path

from bura_cli.failure import Failure
from bura_cli.hosting.backups.file import Origin, origin_of

_NAMES = "bura-????????T??????Z.gz"


def name_in(folder: Path, made: datetime) -> Path:
    return folder / f"bura-{made:%Y%m%dT%H%M%SZ}.gz"


def keep_last(count: int, newest: Path, origin: Origin) -> list[Path]:
    """Deletes only backups of the same store as the newest, made since its last restore: any other
    may hold what this one has lost. Returns those others."""
    earlier = sorted({*newest.parent.glob(_NAMES)} - {newest}, reverse=True)
    own = [path for path in earlier if _is_from(path, origin)]
    for path in own[count - 1 :]:
        path.unlink(missing_ok=True)
    return sorted({*earlier} - {*own})


def _is_from(path: Path, origin: Origin) -> bool:
    try:
        return origin_of(path) == origin
    except Failure:
        return False
