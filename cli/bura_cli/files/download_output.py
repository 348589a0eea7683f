"""Writing a player's data to a file."""

import json
import os
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from bura_cli.failure import Failure
from bura_cli.files.output_files import check_writable

DownloadArgument = Annotated[
    Path, typer.Argument(metavar="FILE", help="Where to write the JSON; - for standard output.")
]


async def save_download(path: Path, download: Callable[[], Awaitable[dict[str, Any]]]) -> None:
    if str(path) == "-":
        print(json.dumps(await download()))
        return
    check_writable(path)
    data = await download()
    _write_privately(path, json.dumps(data, ensure_ascii=False) + "\n")
    print(f"Wrote {path}. Matches: {len(data['matches'])}. Reports: {len(data['reports'])}.")


def _write_privately(path: Path, text: str) -> None:
    try:
        with open(path, "w", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
            file.write(text)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None
