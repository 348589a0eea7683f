"""A log that does not verify: it is set aside, and its match is cancelled."""

from collections.abc import Iterator
from contextlib import suppress

import structlog

from bura_rules.match import Stop, StopReason
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.slicing import in_slices
from bura_table import metrics
from bura_table.domain import decisions
from bura_table.domain.state import BrokenLog, TableState, fold
from bura_table.storage.keys import TableKeys
from bura_table.storage.store import TableStore

log = structlog.get_logger()


def damaged() -> Refused:
    return Refused(Reason.TABLE_DAMAGED, "What was stored of that table is damaged. It is over.")


def report_unreadable(keys: TableKeys, error: BrokenLog) -> None:
    metrics.DAMAGED_LOGS.inc()
    log.warning("a finished table's log is damaged", table_id=keys.id, cause=str(error))


class Quarantine:
    def __init__(self, store: TableStore) -> None:
        self._store = store

    async def set_aside(self, keys: TableKeys, entries: list[bytes]) -> None:
        """The entries before the damage stay, so the table has a record and a timeline."""
        sound = await in_slices(_sound_states(entries))
        if len(sound) == len(entries):
            raise RuntimeError("a log folds from its start, but not from its last deal")
        final = sound[-1] if sound else None
        if final and not final.match.is_over:
            now = self._store.now(keys.shard)
            (final,) = decisions.stop_match(final, now, Stop(StopReason.CANCELLED))
        if await self._store.set_aside(keys, entries, final):
            metrics.DAMAGED_LOGS.inc()
            log.warning("log set aside", table_id=keys.id, entry=len(sound), key=keys.damaged)


def _sound_states(entries: list[bytes]) -> Iterator[TableState]:
    with suppress(BrokenLog):
        yield from fold(entries)
