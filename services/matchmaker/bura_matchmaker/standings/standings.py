"""Recording finished matches, and deleting the data of expired and deleted accounts."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from itertools import count

from bura.v1 import account_pb2, standings_pb2
from bura_matchmaker.accounts.account import Account
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.archive import Archive
from bura_matchmaker.standings.history import History
from bura_matchmaker.standings.matches import Matches
from bura_matchmaker.standings.mover import HistoryMover
from bura_matchmaker.standings.store import Competitor, Row, StandingStore
from bura_matchmaker.worklist import RETRY_SECONDS, Worklist, one_by_one
from bura_rules.variants import VARIANTS, Variant
from bura_serving.calls.text import ERASED_NAME
from bura_serving.redis.client import Redis
from bura_wire.terms import rules_from_proto

DELETION_SECONDS = 60
"""Far longer than deleting an account takes."""
_ROWS_AT_ONCE = 100


class Standings:
    def __init__(
        self,
        redis: Redis,
        accounts: AccountStore,
        record_days: float,
        archive: Archive | None,
        is_seated: Callable[[str], Awaitable[bool]],
        on_deletion: Callable[[str], Awaitable[None]],
    ) -> None:
        """`on_deletion` deletes whatever else is kept of an account that has gone."""
        self._is_seated = is_seated
        self._on_deletion = on_deletion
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
            if account:
                await self.watch_expiry(account)
            elif player.account_id:  # Its erasure may have finished already.
                player.name = ERASED_NAME
        seats = list(map(Competitor, [player.account_id for player in table.players], accounts))
        variant, winner = rules_from_proto(table.rules).variant, match.result.winning_side
        if not table.HasField("practice"):
            match.rating_changes[:] = await self.store.apply(
                variant, table.id, seats, winner, table.rated
            )
        await asyncio.gather(*(self.history.add(each.id, match) for each in accounts if each))
        if self.mover:
            await self.mover.schedule([each.id for each in accounts if each])

    async def watch_expiry(self, account: Account) -> None:
        """Call it before storing anything that must go when a guest expires."""
        if expiry := self._accounts.expiry_of(account):
            await self._expiry_checks.add(account.id, at=expiry)

    async def fill_boards(self) -> None:
        """For ratings that version 0.1.0 stored, which knew only the board of everyone."""
        for variant in VARIANTS.values():
            for skipped in count(step=_ROWS_AT_ONCE):
                _, rows = await self.store.leaders(
                    variant, standings_pb2.BOARD_UNSPECIFIED, skipped, _ROWS_AT_ONCE
                )
                if not rows:
                    break
                established = (row for row in rows if not row.standing.is_provisional)
                await asyncio.gather(*(self._relist(variant, row) for row in established))

    @asynccontextmanager
    async def cascade_deletion(self, account_id: str) -> AsyncIterator[None]:
        """Wraps an account's deletion. If that is interrupted, the sweep finishes the work."""
        await self._expiry_checks.add(account_id, at=time.time() + DELETION_SECONDS)
        yield
        if again_at := await self._delete_data(account_id):
            await self._expiry_checks.add(account_id, at=again_at)

    async def keep_sweeping(self) -> None:
        await self._expiry_checks.keep_working(one_by_one(self._check))

    async def _check(self, account_id: str) -> float | None:
        if not (account := await self._accounts.get(account_id)):
            return await self._delete_data(account_id)
        expiry = self._accounts.expiry_of(account)
        return max(expiry, time.time() + RETRY_SECONDS) if expiry else None

    async def _relist(self, variant: Variant, row: Row) -> None:
        if account := await self._accounts.get(row.account_id):
            await self.store.relist_row(variant, account, row)

    async def _delete_data(self, account_id: str) -> float | None:
        """Its ratings stay until its last matches are rated. Returns when to try again."""
        is_seated = await self._is_seated(account_id)
        await self.store.unlist(account_id, and_delete=not is_seated)
        await self.history.delete(account_id)
        await self._on_deletion(account_id)
        return time.time() + RETRY_SECONDS if is_seated else None
