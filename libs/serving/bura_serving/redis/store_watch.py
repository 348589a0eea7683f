"""What a service keeps asking of the whole store: is it being restored, and has it been emptied?"""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

import structlog
from prometheus_client import Gauge

from bura_serving.redis.connections import Argument
from bura_serving.redis.script import Script
from bura_serving.redis.topology import Primaries
from bura_serving.redis.url import Address
from bura_serving.refusals import Refused

log = structlog.get_logger()

POLL_SECONDS = 0.25
MARK_PREFIX = "bura:{format"
"""Of the keys that describe the store itself. They are not data, and no backup holds them."""

_WITNESS = Script(__file__, "witness", when_full=True)
_MARKS = Script(__file__, "marks", when_full=True)

_EMPTIED = Gauge("bura_store_emptied", "1 for a day after Redis lost its data, or until a restore.")
_RESTORING = Gauge("bura_store_restoring", "1 while a restore keeps the services out of Redis.")
_KEYS = Gauge("bura_redis_keys", "Keys in the database, over all primaries.")

Run = Callable[..., Coroutine[Any, Any, Any]]


class MarkKeys(NamedTuple):
    fence: str = "bura:{format}:fence"
    """A lease that a restore holds."""
    swapping: str = "bura:{format}:swapping"
    """Exists from a restore's first change to the data until its last."""
    emptied: str = "bura:{format}:emptied"
    archive: str = "bura:{format}:archive"
    """Exists while a service has an archive, which a backup of Redis alone would leave out."""


MARK_KEYS = MarkKeys()


class Marks(NamedTuple):
    """Which of `MarkKeys` exist."""

    fence: bool = False
    swapping: bool = False
    emptied: bool = False
    archive: bool = False

    @property
    def is_fenced(self) -> bool:
        return self.fence or self.swapping


async def read_marks(run: Run, *changes: Argument) -> Marks:
    return Marks(*map(bool, await run(_MARKS, MARK_KEYS, *changes)))


class StoreWatch:
    """Each primary holds a witness key. One that vanishes has gone with that primary's data."""

    def __init__(self, run: Run, primaries: Callable[[], Primaries], data_format: int) -> None:
        self.marks = Marks()
        self.has_archive = False
        self._run = run
        self._primaries = primaries
        self._format = data_format
        self._witnessed: set[str] = set()
        self._has_unreported_loss = False

    async def keep_polling(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self.poll()

    async def poll(self) -> None:
        """While Redis is away, what was last seen stands."""
        witnesses = _witness_keys(self._primaries())
        counts = await asyncio.gather(*map(self._check, witnesses))
        if None not in counts:
            _KEYS.set(sum(filter(None, counts)))
        with suppress(Refused):
            changes = int(self._has_unreported_loss), int(self.has_archive)
            self._update(await read_marks(self._run, *changes))
            self._has_unreported_loss = False

    async def _check(self, witness: str) -> int | None:
        """Returns how many keys its primary holds, if it answers."""
        try:
            was_missing, keys = await self._run(_WITNESS, [witness], self._format)
        except Refused:
            return None
        if was_missing and witness in self._witnessed:
            self._has_unreported_loss = True
        self._witnessed.add(witness)
        return int(keys)

    def _update(self, marks: Marks) -> None:
        if marks.emptied and not self.marks.emptied:
            log.warning("redis has lost its data: use bura admin restore --replace")
        if marks.is_fenced != self.marks.is_fenced:
            log.warning("waiting for a restore" if marks.is_fenced else "the restore has ended")
        self.marks = marks
        _EMPTIED.set(marks.emptied)
        _RESTORING.set(marks.is_fenced)


@lru_cache(maxsize=1)
def _witness_keys(primaries: Primaries) -> Sequence[str]:
    """One for each primary. The first is the key of the format's version."""
    names = (f"{MARK_PREFIX}{f'-{number}' if number else ''}}}:version" for number in count())
    found: dict[Address, str] = {}
    while len(found) < len(set(primaries.addresses)):
        name = next(names)
        found.setdefault(primaries.of(name), name)
    return list(found.values())
