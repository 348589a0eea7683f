"""Counting finished matches, and forgetting the accounts that have gone."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bura.v1 import account_pb2, standings_pb2
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.standings.history import History
from bura_matchmaker.standings.store import Seat, StandingStore
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Refused
from bura_wire.terms import rules_from_proto

_CHECKS = Script(__file__, "checks", when_full=True)
_CHECK_KEYS = ["bura:{standings}:checks"]
_TIDY_SECONDS = 2
_DELETION_SECONDS = 60


class Standings:
    def __init__(self, redis: Redis, accounts: AccountStore, record_days: float) -> None:
        self.store = StandingStore(redis)
        self.history = History(redis, record_days)
        self._redis = redis
        self._accounts = accounts

    async def count(self, match: standings_pb2.FinishedMatch) -> None:
        """Safe to repeat, and it must be repeated until it returns."""
        table = match.table
        is_load_test = any(p.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST for p in table.players)
        if is_load_test or not match.result.HasField("winning_side"):
            return
        accounts = await asyncio.gather(*(self._accounts.get(p.account_id) for p in table.players))
        for account in filter(None, accounts):
            if expiry := self._accounts.expiry_of(account):
                await self._check_at(account.id, expiry)
        seats = [Seat(each.id, each.ban is None) if each else Seat("", False) for each in accounts]
        variant, winner = rules_from_proto(table.rules).variant, match.result.winning_side
        match.rating_changes[:] = await self.store.apply(
            variant, table.id, seats, winner, table.rated
        )
        await asyncio.gather(*(self.history.add(each.id, match) for each in accounts if each))

    @asynccontextmanager
    async def forgetting(self, account_id: str) -> AsyncIterator[None]:
        """Around an account's deletion. If that is cut short, the check finishes the work."""
        await self._check_at(account_id, time.time() + _DELETION_SECONDS)
        yield
        await self._forget(account_id)

    async def keep_tidying(self) -> None:
        while True:
            with suppress(Refused):
                while due := await self._redis.run(_CHECKS, _CHECK_KEYS, str(time.time())):
                    await asyncio.gather(*(self._check(account.decode()) for account in due))
            await asyncio.sleep(_TIDY_SECONDS)

    async def _check(self, account_id: str) -> None:
        if not (account := await self._accounts.get(account_id)):
            await self._forget(account_id)
        expiry = account and self._accounts.expiry_of(account)
        await self._check_at(
            account_id, max(expiry, time.time() + _TIDY_SECONDS) if expiry else None
        )

    async def _forget(self, account_id: str) -> None:
        await self.store.forget(account_id)
        await self.history.forget(account_id)

    async def _check_at(self, account_id: str, at: float | None) -> None:
        await self._redis.run(_CHECKS, _CHECK_KEYS, "", account_id, str(at or ""))
