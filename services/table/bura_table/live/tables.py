"""The tables in this replica's memory: reference-counted, and evicted soon after their last use."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from bura_serving.runtime.tasks import Tasks
from bura_table import metrics
from bura_table.live.cache import not_found
from bura_table.live.committer import Committer
from bura_table.live.live_table import LiveTable
from bura_table.storage.keys import TABLE_ID
from bura_table.storage.store import TableStore

_LINGER_SECONDS = 15


class Tables:
    def __init__(self, store: TableStore, committer: Committer, tasks: Tasks) -> None:
        self._store = store
        self._committer = committer
        self._tasks = tasks
        self._tables: dict[str, LiveTable] = {}
        self._references: Counter[str] = Counter()
        self._unused_since: dict[str, float] = {}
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
            table = LiveTable(table_id, self._store, self._committer, self._tasks)
            self._tables[table_id] = table
        self._unused_since.pop(table_id, None)
        self._references[table_id] += 1
        try:
            yield table
        finally:
            self._references[table_id] -= 1
            if not self._references[table_id]:
                del self._references[table_id]
                if table.cached and not table.cached.match.is_over:
                    self._unused_since[table_id] = time.monotonic()
                else:
                    del self._tables[table_id]

    async def keep_evicting(self) -> None:
        while True:
            await asyncio.sleep(1)
            cutoff = time.monotonic() - _LINGER_SECONDS
            for table_id in [key for key, since in self._unused_since.items() if since < cutoff]:
                del self._unused_since[table_id], self._tables[table_id]
