"""Files that a command writes at its end, checked at its start."""

import os
from pathlib import Path

from bura_cli.failure import Failure


def check_writable(path: Path | None) -> None:
    if path and (path.is_dir() or not os.access(path.parent, os.W_OK)):
        raise Failure(
            f"Cannot write {path}: it needs a file name, in a folder that you can write to."
        )


def write_file(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None
