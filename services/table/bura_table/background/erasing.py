"""Takes an account's name and words out of the tables and reports in Redis, a step at a time."""

from collections.abc import Sequence

from bura_serving.calls.text import ERASED_NAME
from bura_serving.refusals import Reason, Refused
from bura_table.background.referee import Referee
from bura_table.domain import decisions
from bura_table.domain.events import Removal
from bura_table.domain.state import BrokenLog
from bura_table.live.tables import Tables
from bura_table.storage.finished import FinishedTables, KeySummary
from bura_table.wire.messages import outbox_entry


class Eraser:
    def __init__(self, tables: Tables, finished: FinishedTables, referee: Referee) -> None:
        self._tables = tables
        self._finished = finished
        self._referee = referee

    async def erase(self, account_id: str, table_ids: Sequence[str]) -> list[str]:
        """Returns those to try again."""
        summaries = [await self._finished.summary(each) for each in table_ids]
        return [each.keys.id for each in summaries if not await self._erase_table(each, account_id)]

    async def _erase_table(self, table: KeySummary, account_id: str) -> bool:
        """False means that it must be done again later."""
        wanted = account_id.encode()
        try:
            if wanted in table.opening and not await self._close(table.keys.id, account_id):
                return False
        except Refused as refusal:
            if refusal.reason is Reason.NEWER_FORMAT:
                return False
            raise
        if wanted in table.opening or wanted in table.packed_opening:
            try:
                await self._finished.rename(
                    table.keys, lambda seat, seated: ERASED_NAME if seated == account_id else None
                )
            except BrokenLog:
                await self._finished.delete(table.keys.archive)
        if wanted in table.damaged_opening:
            await self._finished.delete(table.keys.damaged)
        return True

    async def _close(self, table_id: str, account_id: str) -> bool:
        """Packs the log without waiting for the retry window, which deletes the chat."""
        if not await self._resign(table_id, account_id):
            return True
        with self._tables.using(table_id) as table:
            match = await table.finished_log()
            if not match or await self._finished.is_undelivered(
                table.keys.shard, outbox_entry(match.latest)
            ):
                return False
            await self._referee.compact(table.keys, match)
            return True

    async def _resign(self, table_id: str, account_id: str) -> bool:
        """Returns whether the account has a seat there."""
        with self._tables.using(table_id) as table:
            await table.sync()
            seat = table.cached.setup.seat_of(account_id) if table.cached else None
            if seat is not None:
                await table.change(
                    lambda state, now: decisions.remove_player(state, now, seat, Removal.DELETED)
                )
            return seat is not None
