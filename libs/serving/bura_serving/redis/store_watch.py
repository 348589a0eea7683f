"""Watching the whole store: is it being copied or restored, and has it lost its data?"""

import asyncio
import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from typing import Literal, NamedTuple

import structlog
from prometheus_client import Gauge

from bura.internal.v1.feed_pb2 import ListChangesResponse
from bura_serving import metrics
from bura_serving.redis.format import Run, adopt_if_empty
from bura_serving.redis.script import Script
from bura_serving.redis.topology import Primaries
from bura_serving.redis.url import Address
from bura_serving.refusals import Refused, wrong_store

log = structlog.get_logger()

POLL_SECONDS = 0.25
NOTICE_SECONDS = 4 * POLL_SECONDS
"""After this long every service has seen a new mark, and what it had begun is done."""
MARK_PREFIX = "bura:{format"
"""Of the keys that describe the store itself. They are not data, and no backup holds them."""

STORE_ID_KEY = "bura:{format}:store"

_STORE_ID = Script(__file__, "store_id", when_full=True)
_WITNESS = Script(__file__, "witness", when_full=True)
_MARKS = Script(__file__, "marks", when_full=True)

_EMPTIED = Gauge("bura_store_emptied", "1 for a day after Redis lost its data, or until a restore.")
_RESTORING = Gauge("bura_store_restoring", "1 while a restore keeps the services out of Redis.")
_BEGUN = Gauge("bura_store_begun_seconds", "When Redis was first seen empty; 0 after a restore.")
_BEGUN.set(math.nan)  # Until it is known, and in a service that has no Redis. Alerts ignore NaN.


class MarkKeys(NamedTuple):
    fence: str = "bura:{format}:fence"
    """A lease that a restore holds."""
    swapping: str = "bura:{format}:swapping"
    """Exists from a restore's first change to the data until its last."""
    emptied: str = "bura:{format}:emptied"
    archive: str = "bura:{format}:archive"
    """Exists while there is an archive, which a backup of Redis alone would leave out."""
    hold: str = "bura:{format}:hold"
    """Exists while a backup asks that results stay in the outbox, and matches in Redis."""


MARK_KEYS = MarkKeys()


class Marks(NamedTuple):
    """Which of `MarkKeys` exist."""

    fence: bool = False
    swapping: bool = False
    emptied: bool = False
    archive: bool = False
    hold: bool = False

    @property
    def is_fenced(self) -> bool:
        return self.fence or self.swapping


class StoreWatch:
    """Each primary holds a witness: the time at which a service found none there, or minus the
    time of a restore. A new positive one shows that the primary has lost its data."""

    def __init__(self, run: Run, primaries: Callable[[], Primaries]) -> None:
        self.marks = Marks()
        self.has_archive = False
        self.is_own_store: bool | None = None
        """Whether Redis belongs to the database of the feed. None until the feed has answered."""
        self._run = run
        self._primaries = primaries
        self._witnesses: dict[str, int] = {}
        self._has_unreported_loss = False
        self._callbacks: list[Callable[[], None]] = []

    def on_restored(self, callback: Callable[[], None]) -> None:
        """It is called once the data has been replaced or lost, when what is cached is wrong."""
        self._callbacks.append(callback)

    async def check_store(self, page: ListChangesResponse) -> None:
        """A reader of the feed."""
        is_own = await self._store_id("check", page.store_id) == page.store_id
        if not is_own and self.is_own_store is not False:
            log.critical(str(wrong_store()))
        self.is_own_store = is_own
        metrics.WRONG_STORE.set(not is_own)

    async def claim_store(self, store_id: str, replace: bool) -> str:
        """Returns the id that Redis now has."""
        return await self._store_id("replace" if replace else "claim", store_id)

    async def _store_id(self, action: str, given: str) -> str:
        keys = STORE_ID_KEY, MARK_KEYS.emptied
        kept: bytes = await self._run(_STORE_ID, keys, action, given, durable=action != "check")
        return kept.decode()

    async def keep_polling(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self.poll()

    async def poll(self) -> None:
        """While Redis is away, what was last seen stands."""
        try:
            marks = await self.read_marks(self.has_archive)
        except Refused:
            return
        keys = _witness_keys(self._primaries())
        was_replaced = any(await asyncio.gather(*map(self._has_changed, keys)))
        before, self.marks = self.marks, marks
        if marks.emptied and not before.emptied:
            log.warning("redis has lost its data: use bura admin restore --replace")
        if marks.is_fenced != before.is_fenced:
            log.warning("waiting for a restore" if marks.is_fenced else "the restore has ended")
        _EMPTIED.set(marks.emptied)
        _RESTORING.set(marks.is_fenced)
        if keys[0] in self._witnesses:
            _BEGUN.set(max(0, self._witnesses[keys[0]]) / 1000)
        if not marks.is_fenced and (was_replaced or before.is_fenced):
            for callback in self._callbacks:
                callback()

    async def read_marks(self, has_archive: bool | None = None) -> Marks:
        """A caller that knows whether there is an archive says so."""
        changes = int(self._has_unreported_loss), "" if has_archive is None else int(has_archive)
        if self._has_unreported_loss:
            await adopt_if_empty(self._run)
        found = await self._run(_MARKS, MARK_KEYS, *changes)
        self._has_unreported_loss = False
        return Marks(*map(bool, found))

    async def witnesses(self, action: Literal["read", "restored"]) -> list[int]:
        keys = _witness_keys(self._primaries())
        return [int(await self._run(_WITNESS, [key], action)) for key in keys]

    async def _has_changed(self, key: str) -> bool:
        try:
            witness = int(await self._run(_WITNESS, [key], "watch"))
        except Refused:
            return False
        has_changed = self._witnesses.get(key, witness) != witness
        self._witnesses[key] = witness
        self._has_unreported_loss |= has_changed and witness > 0
        return has_changed


@lru_cache(maxsize=1)
def _witness_keys(primaries: Primaries) -> Sequence[str]:
    """One for each primary."""
    names = (f"{MARK_PREFIX}-{number}}}:witness" for number in count())
    found: dict[Address, str] = {}
    while len(found) < len(set(primaries.addresses)):
        name = next(names)
        found.setdefault(primaries.of(name), name)
    return list(found.values())
