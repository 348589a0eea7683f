"""Takes a deleted account's name and words out of the tables in Redis."""

from collections.abc import Sequence

from bura_serving.calls.text import ERASED_NAME
from bura_serving.refusals import Reason, Refused
from bura_table.background.sealing import seal
from bura_table.domain import decisions
from bura_table.domain.events import Removal
from bura_table.live.live_table import LiveTable
from bura_table.live.tables import Tables
from bura_table.storage.archived import Archive
from bura_table.storage.finished import FinishedTables
from bura_table.storage.keys import TABLE_ID


class Eraser:
    def __init__(self, tables: Tables, finished: FinishedTables, archive: Archive) -> None:
        self._tables = tables
        self._finished = finished
        self._archive = archive

    async def erase(self, account_id: str, table_ids: Sequence[str]) -> list[str]:
        """Returns those where the name remains, or whose match the archive does not have yet."""
        unfinished = []
        for table_id in filter(TABLE_ID.fullmatch, table_ids):
            with self._tables.using(table_id) as table:
                try:
                    await self.erase_from(table, account_id)
                    is_done = await self._is_done(table, account_id)
                except Refused as refusal:
                    if refusal.reason not in (Reason.NEWER_FORMAT, Reason.ARCHIVE_UNAVAILABLE):
                        raise
                    is_done = False
            if not is_done:
                unfinished.append(table_id)
        return unfinished

    async def erase_from(self, table: LiveTable, account_id: str) -> None:
        """A live log's hashes cover the names, so it is sealed early, which deletes the chat."""
        try:
            await table.sync()
        except Refused as refusal:
            if refusal.reason is not Reason.TABLE_DAMAGED:
                raise
            await self._finished.delete(table.keys.archive)
        if not (table.is_in_redis and table.cached):
            await self._finished.clean_up(table.keys)
        elif (seat := table.state.setup.seat_of(account_id)) is None:
            return
        else:
            await table.change(
                lambda state, now: decisions.remove_player(state, now, seat, Removal.DELETED)
            )
            await seal(table, self._finished)
            await self._finished.rename(
                table.keys, lambda each, _: ERASED_NAME if each == seat else None
            )
        await self._finished.delete(table.keys.damaged)

    async def _is_done(self, table: LiveTable, account_id: str) -> bool:
        await table.sync()
        if not table.is_in_redis or (seat := table.state.setup.seat_of(account_id)) is None:
            return True
        setup = table.state.setup
        if not table.is_sealed or setup.players[seat].name != ERASED_NAME:
            return False
        return setup.is_load_test or await self._archive.confirm(table.keys.id) is not None
