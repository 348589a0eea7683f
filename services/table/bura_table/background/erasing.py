"""Takes an account's name and words out of the tables and reports in Redis, a step at a time."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from bura_serving.calls.text import ERASED_NAME
from bura_serving.refusals import Reason, Refused
from bura_table.background.referee import Referee
from bura_table.domain import decisions
from bura_table.domain.events import Removal
from bura_table.domain.state import BrokenLog
from bura_table.live.tables import Tables
from bura_table.storage.finished import FinishedTables, KeySummary
from bura_table.storage.reports import Reports
from bura_table.wire.messages import outbox_entry

_KEYS_SCANNED = ("log", "archive", "damaged")
"""In the order in which a log moves through them, so that one that moves is not missed."""
_STEP_SECONDS = 0.5


class Progress(NamedTuple):
    cursor: str
    """Empty after the last step."""
    is_incomplete: bool


class Eraser:
    def __init__(
        self, tables: Tables, finished: FinishedTables, reports: Reports, referee: Referee
    ) -> None:
        self._tables = tables
        self._finished = finished
        self._reports = reports
        self._referee = referee

    async def step(self, account_id: str, cursor: str, live_table_ids: Sequence[str]) -> Progress:
        """Reports come last, since one may be made until its table has lost the name."""
        name, _, page = cursor.partition(" ")
        if not cursor:
            for table_id in live_table_ids:
                with suppress(Refused):  # The scan finds any that is there.
                    await self._resign(table_id, account_id)
            return Progress(_KEYS_SCANNED[0], False)
        if name == "reports":
            return Progress("", not await self._reports.erase(account_id))
        if name not in _KEYS_SCANNED:
            raise Refused(Reason.MALFORMED_REQUEST, "That cursor is not one that we gave out.")
        until, outcomes = time.monotonic() + _STEP_SECONDS, []
        while True:
            page, summaries = await self._finished.scan(name, page)
            outcomes += [await self._erase_table(each, account_id) for each in summaries]
            if not page or time.monotonic() > until:
                break
        following = (*_KEYS_SCANNED, "reports")[_KEYS_SCANNED.index(name) + 1]
        return Progress(f"{name} {page}" if page else following, not all(outcomes))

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
