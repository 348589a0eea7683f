"""Watching the whole store: does Redis belong to this database, and has it lost its data?"""

import asyncio
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count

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

STORE_ID_KEY = "bura:{format}:store"
EMPTIED_KEY = "bura:{format}:emptied"
"""When Redis lost its data, in Unix seconds, for a day afterwards."""

_POLL_SECONDS = 0.25
_STORE_ID = Script(__file__, "store_id", when_full=True)
_WITNESS = Script(__file__, "witness", when_full=True)
_MARKS = Script(__file__, "marks", when_full=True)

_EMPTIED = Gauge("bura_store_emptied", "1 for a day after Redis lost its data.")
_BEGUN = Gauge("bura_store_begun_seconds", "When Redis was first seen empty.")
_BEGUN.set(math.nan)  # Until it is known, and in a service that has no Redis. Alerts ignore NaN.


class StoreWatch:
    """Each primary holds a witness: the time at which a service found none there. A new one
    shows that the primary has lost its data."""

    def __init__(self, run: Run, primaries: Callable[[], Primaries]) -> None:
        self.is_own_store: bool | None = None
        """Whether Redis belongs to the database of the feed. None until the feed has answered."""
        self._run = run
        self._primaries = primaries
        self._witnesses: dict[str, int] = {}
        self._is_emptied = self._has_unreported_loss = False
        self._callbacks: list[Callable[[], None]] = []

    def on_restored(self, callback: Callable[[], None]) -> None:
        """It is called once the data has been lost, when what is cached is wrong."""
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
        keys = STORE_ID_KEY, EMPTIED_KEY
        kept: bytes = await self._run(_STORE_ID, keys, action, given, durable=action != "check")
        return kept.decode()

    async def keep_polling(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await self.poll()

    async def poll(self) -> None:
        """While Redis is away, what was last seen stands."""
        with suppress(Refused):
            await self._note_loss()
            keys = _witness_keys(self._primaries())
            was_lost = any(await asyncio.gather(*map(self._has_changed, keys)))
            if keys[0] in self._witnesses:
                _BEGUN.set(max(0, self._witnesses[keys[0]]) / 1000)
            for callback in self._callbacks * was_lost:
                callback()

    async def _note_loss(self) -> None:
        if self._has_unreported_loss:
            await adopt_if_empty(self._run)
        is_emptied = bool(await self._run(_MARKS, [EMPTIED_KEY], int(self._has_unreported_loss)))
        if is_emptied and not self._is_emptied:
            log.warning("redis has lost its data, and with it the matches that were in play")
        self._is_emptied, self._has_unreported_loss = is_emptied, False
        _EMPTIED.set(is_emptied)

    async def _has_changed(self, key: str) -> bool:
        try:
            witness = int(await self._run(_WITNESS, [key]))
        except Refused:
            return False
        has_changed = self._witnesses.get(key, witness) != witness
        self._witnesses[key] = witness
        self._has_unreported_loss |= has_changed
        return has_changed


@lru_cache(maxsize=1)
def _witness_keys(primaries: Primaries) -> Sequence[str]:
    """One for each primary."""
    names = (f"bura:{{format-{number}}}:witness" for number in count())
    found: dict[Address, str] = {}
    while len(found) < len(set(primaries.addresses)):
        name = next(names)
        found.setdefault(primaries.of(name), name)
    return list(found.values())
