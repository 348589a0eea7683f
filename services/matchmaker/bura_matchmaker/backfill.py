"""Does what version 0.1.0 did not: indexes guests, skeletons and boards, and moves histories."""

import asyncio
import time
from contextlib import suppress
from itertools import chain, repeat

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
        self._due_at = 0.0

    def start_again(self) -> None:
        self._due_at = 0

    async def keep_catching_up(self) -> None:
        """Soon again at first, since older replicas go on writing until a rollout has ended."""
        pauses = chain([300, 3600], repeat(86_400))
        while True:
            with suppress(Refused):
                if time.monotonic() >= self._due_at:
                    async with self._indexing:
                        await self._index_accounts()
                    await self._standings.fill_boards()
                    if self._standings.mover:
                        await self._standings.mover.schedule_all()
                    self._due_at = time.monotonic() + next(pauses)
            await asyncio.sleep(_POLL_SECONDS)

    async def ensure_guests_indexed(self) -> None:
        if not await self._accounts.guests.is_complete():
            async with self._indexing:
                if not await self._accounts.guests.is_complete():
                    await self._index_accounts()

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
