"""Installs conda-forge packages into a folder, with no conda and no root: FOLDER PACKAGE..."""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def fetch(folder: Path, packages: "list[str]") -> None:
    cache = folder.parent / "conda-cache"
    records = await solve(
        ["conda-forge"], packages, Gateway(cache), virtual_packages=VirtualPackage.detect()
    )
    await install(records, folder, cache_dir=cache, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(fetch(Path(sys.argv[1]), sys.argv[2:]))
    os._exit(0)  # The library's threads can crash an interpreter that is shutting down.
