"""Builds what stored data may lack: indexes of guests and skeletons, boards, archived histories."""

import asyncio
from contextlib import suppress

from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.standings.standings import Standings
from bura_serving.refusals import Refused
from bura_serving.runtime.tasks import report_failure

_POLL_SECONDS = 2
_CONCURRENCY = 50


class Backfill:
    def __init__(self, accounts: AccountStore, standings: Standings) -> None:
        self._accounts = accounts
        self._standings = standings
        self._indexing = asyncio.Lock()
        self._restores = 0
        self._caught_up_with: int | None = None

    def note_restore(self) -> None:
        self._restores += 1

    async def keep_catching_up(self) -> None:
        """Once at the start, and again after each restore."""
        while True:
            with suppress(Refused):
                if self._caught_up_with != (restores := self._restores):
                    await self._catch_up()
                    self._caught_up_with = restores
            await asyncio.sleep(_POLL_SECONDS)

    async def ensure_guests_indexed(self) -> None:
        if not await self._accounts.guests.is_complete():
            async with self._indexing:
                if not await self._accounts.guests.is_complete():
                    await self._index_accounts()

    async def _catch_up(self) -> None:
        async with self._indexing:
            await self._index_accounts()
        await self._standings.fill_boards()
        if self._standings.mover:
            await self._standings.mover.schedule_all()

    async def _index_accounts(self) -> None:
        has_accounts = False
        async for ids in self._accounts.scan_ids():
            for start in range(0, len(ids), _CONCURRENCY):
                has_accounts = True
                await asyncio.gather(*map(self._index, ids[start : start + _CONCURRENCY]))
        if has_accounts:  # An empty store stays empty, and so can be restored into.
            await self._accounts.guests.mark_complete()

    async def _index(self, account_id: str) -> None:
        try:
            if account := await self._accounts.get(account_id):
                await self._accounts.index(account)
                await self._accounts.index_skeleton(account)
        except ValueError as error:  # A corrupt account must not hide the rest.
            report_failure(error)
