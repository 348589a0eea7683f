"""Recording finished matches, and deleting the data of expired and deleted accounts."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bura.v1 import account_pb2, standings_pb2
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.standings.history import History
from bura_matchmaker.standings.store import Competitor, StandingStore
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Refused
from bura_wire.terms import rules_from_proto

_EXPIRY_CHECKS = Script(__file__, "expiry_checks", when_full=True)
_CHECK_KEYS = ["bura:{standings}:checks"]
_SWEEP_SECONDS = 2
_DELETION_SECONDS = 60


class Standings:
    def __init__(self, redis: Redis, accounts: AccountStore, record_days: float) -> None:
        self.store = StandingStore(redis)
        self.history = History(redis, record_days)
        self._redis = redis
        self._accounts = accounts

    async def record(self, match: standings_pb2.FinishedMatch) -> None:
        """Idempotent. It is not atomic, so the caller must retry until it returns."""
        table = match.table
        is_load_test = any(p.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST for p in table.players)
        if is_load_test or not match.result.HasField("winning_side"):
            return
        accounts = await asyncio.gather(*(self._accounts.get(p.account_id) for p in table.players))
        for account in filter(None, accounts):
            if expiry := self._accounts.expiry_of(account):
                await self._schedule_check(account.id, expiry)
        seats = [
            Competitor(each.id, each.ban is None) if each else Competitor("", False)
            for each in accounts
        ]
        variant, winner = rules_from_proto(table.rules).variant, match.result.winning_side
        match.rating_changes[:] = await self.store.apply(
            variant, table.id, seats, winner, table.rated
        )
        await asyncio.gather(*(self.history.add(each.id, match) for each in accounts if each))

    @asynccontextmanager
    async def cascade_deletion(self, account_id: str) -> AsyncIterator[None]:
        """Wraps an account's deletion. If that is interrupted, the sweep finishes the work."""
        await self._schedule_check(account_id, time.time() + _DELETION_SECONDS)
        yield
        await self._delete_data(account_id)

    async def keep_sweeping(self) -> None:
        while True:
            with suppress(Refused):
                while due := await self._redis.run(_EXPIRY_CHECKS, _CHECK_KEYS, str(time.time())):
                    await asyncio.gather(*(self._check(account.decode()) for account in due))
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _check(self, account_id: str) -> None:
        if not (account := await self._accounts.get(account_id)):
            await self._delete_data(account_id)
        expiry = account and self._accounts.expiry_of(account)
        await self._schedule_check(
            account_id, max(expiry, time.time() + _SWEEP_SECONDS) if expiry else None
        )

    async def _delete_data(self, account_id: str) -> None:
        await self.store.delete(account_id)
        await self.history.delete(account_id)

    async def _schedule_check(self, account_id: str, at: float | None) -> None:
        await self._redis.run(_EXPIRY_CHECKS, _CHECK_KEYS, "", account_id, str(at or ""))
