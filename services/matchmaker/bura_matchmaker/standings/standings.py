"""Recording finished matches, and deleting the data of expired and deleted accounts."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bura.v1 import account_pb2, standings_pb2
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.archive import Archive
from bura_matchmaker.standings.history import History
from bura_matchmaker.standings.matches import Matches
from bura_matchmaker.standings.mover import HistoryMover
from bura_matchmaker.standings.store import Competitor, StandingStore
from bura_matchmaker.worklist import RETRY_SECONDS, Worklist, one_by_one
from bura_serving.calls.text import ERASED_NAME
from bura_serving.redis.client import Redis
from bura_wire.terms import rules_from_proto

DELETION_SECONDS = 60
"""Far longer than deleting an account takes."""


class Standings:
    def __init__(
        self, redis: Redis, accounts: AccountStore, record_days: float, archive: Archive | None
    ) -> None:
        self.store = StandingStore(redis)
        self.history = History(redis, record_days)
        self.matches = Matches(self.history, archive)
        self.mover = HistoryMover(redis, self.history, archive) if archive else None
        self._accounts = accounts
        self._expiry_checks = Worklist(
            redis, "bura:{standings}:checks", batch_size=100, lease_seconds=10
        )

    async def record(self, match: standings_pb2.FinishedMatch) -> None:
        """Idempotent. It is not atomic, so the caller must retry until it returns."""
        table = match.table
        is_load_test = any(p.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST for p in table.players)
        if is_load_test or not match.result.HasField("winning_side"):
            return
        accounts = await asyncio.gather(*(self._accounts.get(p.account_id) for p in table.players))
        for player, account in zip(table.players, accounts, strict=True):
            if account and (expiry := self._accounts.expiry_of(account)):
                await self._expiry_checks.add(account.id, at=expiry)
            elif player.account_id and not account:  # Its erasure may have finished already.
                player.name = ERASED_NAME
        seats = [
            Competitor(each.id, each.ban is None) if each else Competitor("", False)
            for each in accounts
        ]
        variant, winner = rules_from_proto(table.rules).variant, match.result.winning_side
        if not table.HasField("practice"):
            match.rating_changes[:] = await self.store.apply(
                variant, table.id, seats, winner, table.rated
            )
        await asyncio.gather(*(self.history.add(each.id, match) for each in accounts if each))
        if self.mover:
            await self.mover.schedule([each.id for each in accounts if each])

    @asynccontextmanager
    async def cascade_deletion(self, account_id: str) -> AsyncIterator[None]:
        """Wraps an account's deletion. If that is interrupted, the sweep finishes the work."""
        await self._expiry_checks.add(account_id, at=time.time() + DELETION_SECONDS)
        yield
        await self._delete_data(account_id)

    async def keep_sweeping(self) -> None:
        await self._expiry_checks.keep_working(one_by_one(self._check))

    async def _check(self, account_id: str) -> float | None:
        if not (account := await self._accounts.get(account_id)):
            await self._delete_data(account_id)
        expiry = account and self._accounts.expiry_of(account)
        return max(expiry, time.time() + RETRY_SECONDS) if expiry else None

    async def _delete_data(self, account_id: str) -> None:
        await self.store.delete(account_id)
        await self.history.delete(account_id)
