"""One attempt to append events to a table's log, with the deadline that they imply."""

import asyncio

from bura_rules.record import Origin
from bura_rules.variants import VARIANTS
from bura_table import metrics
from bura_table.domain.decisions import Steps
from bura_table.domain.events import Moved
from bura_table.domain.schedule import next_action
from bura_table.domain.state import TableState
from bura_table.live.cache import TableCache
from bura_table.settings import TableSettings
from bura_table.storage.store import TableStore

_MOVES_BY = {origin: metrics.MOVES.labels(origin.value) for origin in Origin}
_FINISHED = {
    (name, has_winner): metrics.FINISHED.labels(name, str(has_winner).lower())
    for name in VARIANTS
    for has_winner in (True, False)
}


class Committer:
    def __init__(self, store: TableStore, settings: TableSettings) -> None:
        self.follow_ups: asyncio.Queue[TableState] = asyncio.Queue()
        """Committed states that need the server next: to deal, to move, or to report the result.

        Its consumer never blocks, so it holds at most the commits of one turn of the event loop.
        """
        self._store = store
        self._settings = settings

    async def commit(self, cache: TableCache, steps: Steps) -> bool:
        """Appends `steps` if the log still ends at the cached state. With none, only checks that.

        Otherwise it syncs the cache and returns False. The caller holds the cache's lock.
        """
        if cache.is_sealed:
            return True  # A sealed log never changes, so there is nothing to add or confirm.
        last = steps[-1] if steps else cache.state
        assert last is not None
        due = next_action(last, self._settings)
        if not await self._store.commit(cache.keys, cache.state, steps, due.stored_deadline):
            await cache.sync()
            return False
        if steps:
            cache.is_in_redis = True
            cache.advance(steps)
            if last.match.is_over or due.is_leased:
                self.follow_ups.put_nowait(last)
            if isinstance(event := steps[0].event, Moved):
                _MOVES_BY[event.origin].inc()
            if last.match.is_over:
                _FINISHED[last.match.rules.variant.name, last.match.winner is not None].inc()
        return True
