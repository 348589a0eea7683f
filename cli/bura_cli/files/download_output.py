"""Writing a player's data to a file."""

import json
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from bura_cli.failure import Failure
from bura_cli.files.output_files import check_writable
from bura_cli.files.private_files import make_private, open_privately

DownloadArgument = Annotated[
    Path, typer.Argument(metavar="FILE", help="Where to write the JSON; - for standard output.")
]


async def save_download(path: Path, download: Callable[[], Awaitable[dict[str, Any]]]) -> None:
    if str(path) == "-":
        make_private(sys.stdout.fileno())  # The shell may have made a file, by its own umask.
        print(json.dumps(await download()))
        return
    check_writable(path)
    data = await download()
    _write_privately(path, json.dumps(data, ensure_ascii=False) + "\n")
    print(f"Wrote {path}. Matches: {len(data['matches'])}. Reports: {len(data['reports'])}.")


def _write_privately(path: Path, text: str) -> None:
    try:
        with open(path, "w", encoding="utf-8", opener=open_privately) as file:
            file.write(text)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None
