"""An earlier release's data in the folder of `bura up`."""

import os
import time
from contextlib import suppress
from pathlib import Path

ARCHIVE_FILE = "archive.sqlite"
COPY_FILE = "before-migration.gz"
"""It is saved before a migration. It holds names, so it does not stay."""
KEPT_DAYS = 30

_DAY = 86_400


def hasten_copy_expiry(folder: Path) -> None:
    """After an erasure it has a day at most. Its age is the file's, so that this outlasts us."""
    with suppress(FileNotFoundError):
        copy = folder / COPY_FILE
        aged = min(copy.stat().st_mtime, time.time() - (KEPT_DAYS - 1) * _DAY)
        os.utime(copy, (aged, aged))


def delete_copy_if_expired(folder: Path) -> None:
    with suppress(FileNotFoundError):
        if (folder / COPY_FILE).stat().st_mtime < time.time() - KEPT_DAYS * _DAY:
            (folder / COPY_FILE).unlink()
