"""Sealing a finished table: its chat closes, and its log is packed until it can leave Redis."""

from bura_table.domain.state import TableState
from bura_table.live.live_table import LiveTable
from bura_table.storage.finished import FinishedTables
from bura_table.storage.tombstones import Remains, Tombstone
from bura_table.wire.messages import finished_match

_TOMBSTONE_SECONDS = 86_400
"""Far longer than a matchmaker goes on asking for a table, once it has had the result."""
_LOAD_TEST_SECONDS = 3600


async def seal(table: LiveTable, finished: FinishedTables) -> None:
    """Does nothing unless its match is over."""
    if match := await table.finished_log():
        await finished.compact(table.keys, *match, remains_of(match.latest))


def remains_of(final: TableState) -> Remains:
    if final.setup.is_load_test:  # The archive does not get it.
        return Remains(b"", _LOAD_TEST_SECONDS)
    result = finished_match(final).result
    tombstone = Tombstone(final.position.tag, final.setup.secret_hash, result)
    return Remains(tombstone.encode(), _TOMBSTONE_SECONDS)
