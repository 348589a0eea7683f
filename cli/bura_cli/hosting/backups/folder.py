"""A folder of backups, each named for when it was made."""

from datetime import UTC, datetime
from pathlib import Path

_NAMES = "bura-????????T??????Z.gz"


def next_in(folder: Path) -> Path:
    return folder / f"bura-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.gz"


def keep_last(count: int, folder: Path) -> None:
    for path in sorted(folder.glob(_NAMES))[:-count]:
        path.unlink()
