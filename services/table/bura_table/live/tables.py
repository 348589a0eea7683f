"""The tables in this replica's memory: reference-counted, and evicted soon after their last use."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bura_table import metrics
from bura_table.live.cache import not_found
from bura_table.live.live_table import LiveTable
from bura_table.storage.keys import TABLE_ID

_LINGER_SECONDS = 15
_FINISHED_SECONDS, _MAX_FINISHED = 120, 256


class Tables:
    def __init__(self, new_table: Callable[[str], LiveTable]) -> None:
        self._new_table = new_table
        self._tables: dict[str, LiveTable] = {}
        self._references: Counter[str] = Counter()
        self._unused_since: dict[str, float] = {}
        self._finished: dict[str, tuple[LiveTable, float]] = {}
        """Least recently used first. They are there to be read again, and take no table's place."""
        metrics.LIVE_TABLES.set_function(self.__len__)

    def __iter__(self) -> Iterator[LiveTable]:
        return iter(self._tables.values())

    def __len__(self) -> int:
        return len(self._tables)

    @contextmanager
    def using(self, table_id: str) -> Iterator[LiveTable]:
        """Pins the table in memory, so that all its users here share one cache and audience."""
        table = self._tables.get(table_id)
        if table is None:
            if not TABLE_ID.fullmatch(table_id):
                raise not_found()
            kept = self._finished.pop(table_id, None)
            table = self._tables[table_id] = kept[0] if kept else self._new_table(table_id)
        self._unused_since.pop(table_id, None)
        self._references[table_id] += 1
        try:
            yield table
        finally:
            self._references[table_id] -= 1
            if not self._references[table_id]:
                del self._references[table_id]
                self._release(table)

    def distrust_caches(self) -> None:
        """For when Redis has lost its data."""
        self._finished.clear()
        for table in self:
            table.schedule_sync()

    async def keep_evicting(self) -> None:
        while True:
            await asyncio.sleep(1)
            cutoff = time.monotonic() - _LINGER_SECONDS
            for table_id in [key for key, since in self._unused_since.items() if since < cutoff]:
                del self._unused_since[table_id], self._tables[table_id]
            cutoff = time.monotonic() - _FINISHED_SECONDS
            self._finished = {key: kept for key, kept in self._finished.items() if kept[1] > cutoff}

    def _release(self, table: LiveTable) -> None:
        table_id = table.keys.id
        if table.cached and not table.cached.match.is_over:
            self._unused_since[table_id] = time.monotonic()
            return
        del self._tables[table_id]
        if table.cached:
            self._finished[table_id] = table, time.monotonic()
            if len(self._finished) > _MAX_FINISHED:
                del self._finished[next(iter(self._finished))]
