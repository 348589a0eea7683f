"""Files that only their owner can read, whatever the umask, and whatever their mode was before."""

import os
import stat
from contextlib import suppress
from pathlib import Path

PRIVATE_UMASK = 0o077


def open_privately(path: str | Path, flags: int) -> int:
    """An `opener` for `open`."""
    descriptor = os.open(path, flags, 0o600)
    make_private(descriptor)
    return descriptor


def make_private(file: Path | int) -> None:
    """Takes a path or a descriptor. A link, a pipe, a device or another user's file is left."""
    with suppress(FileNotFoundError, PermissionError):
        mode = (os.fstat(file) if isinstance(file, int) else file.lstat()).st_mode
        if stat.S_ISREG(mode) and mode & PRIVATE_UMASK:
            os.chmod(file, stat.S_IMODE(mode) & ~PRIVATE_UMASK)  # noqa: PTH101
