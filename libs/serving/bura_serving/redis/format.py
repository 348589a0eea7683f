"""The version of the stored format, and refusing a Redis that holds another."""

from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any, NamedTuple

from bura_serving.errors import CannotStart
from bura_serving.redis.script import Script

FORMAT = 2
"""A release raises it once earlier ones could misread its data, and extends the migration."""
FORMAT_KEY = "bura:{format}:version"
MIGRATION_KEY = "bura:{format}:migration"
"""Exists while a migration is under way, and holds its stage."""

_FORMAT = Script(__file__, "format", when_full=True)
_FORMAT_1_ONLY = "bura:account:*"
"""Format 1's services did not write its number again if Redis was emptied while they ran."""

Run = Callable[..., Coroutine[Any, Any, Any]]
Scan = Callable[[str], AsyncIterator[list[str]]]


class Unmigrated(CannotStart):
    def __init__(self) -> None:
        super().__init__(
            "Redis holds an earlier release's data, or its migration has not finished. "
            "Stop the services, and run: bura admin migrate"
        )


class StoredFormat(NamedTuple):
    version: int
    """0 for an empty Redis."""
    stage: str
    """Of the migration that is under way, if one is."""

    @property
    def is_unmigrated(self) -> bool:
        return 0 < self.version < FORMAT or bool(self.stage)


async def read_format(run: Run, scan: Scan) -> StoredFormat:
    version, stage = await run(_FORMAT, [FORMAT_KEY, MIGRATION_KEY])
    if version > FORMAT:
        raise CannotStart(
            f"Redis holds data of format {version}, and this release knows only {FORMAT}. "
            "Run a later release."
        )
    if not version:
        async for names in scan(_FORMAT_1_ONLY):
            if names:
                return StoredFormat(1, stage.decode())
    return StoredFormat(version, stage.decode())


async def adopt_if_empty(run: Run) -> None:
    """From then on, earlier releases refuse it."""
    await run(_FORMAT, [FORMAT_KEY, MIGRATION_KEY], FORMAT)
