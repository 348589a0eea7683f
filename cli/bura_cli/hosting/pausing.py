"""Asking a running `bura up` to let go of its data folder for a while, by holding a lock there."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from bura_cli.failure import Failure
from bura_cli.files.private_files import open_privately
from bura_cli.hosting.data_folder import running_address, try_lock, write_privately

_STORE_SETTINGS = ("redis_url", "redis_wait_replicas", "database_url", "record_days")
_STOP_SECONDS = 120
_POLL_SECONDS = 0.1


@contextmanager
def offering_to_pause(folder: Path, given: Mapping[str, Any]) -> Iterator[None]:
    """Whoever asks must know which stores this `bura up` was given."""
    named = {name: given[name] for name in _STORE_SETTINGS if given.get(name)}
    write_privately(folder / "stores", json.dumps(named))
    try:
        yield
    finally:
        (folder / "stores").unlink(missing_ok=True)


def stores_of_running(folder: Path) -> dict[str, Any] | None:
    try:
        return dict(json.loads((folder / "stores").read_text()))
    except FileNotFoundError:
        return None


def is_pause_asked(folder: Path) -> bool:
    try:
        with (folder / "pause").open() as lock:
            return not try_lock(lock)
    except FileNotFoundError:
        return False


async def until_resumed(folder: Path) -> None:
    while is_pause_asked(folder):  # noqa: ASYNC110
        await asyncio.sleep(_POLL_SECONDS)


@asynccontextmanager
async def paused(folder: Path) -> AsyncIterator[None]:
    with open(folder / "pause", "a", opener=open_privately) as lock:  # noqa: ASYNC230
        give_up_at = time.monotonic() + _STOP_SECONDS
        while not try_lock(lock) or running_address(folder):
            if time.monotonic() > give_up_at:
                raise Failure(f"The bura up in {folder} did not pause. Stop it, and try again.")
            await asyncio.sleep(_POLL_SECONDS)
        yield
