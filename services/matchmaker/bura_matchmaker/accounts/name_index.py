"""A unique index of registered names, by one form of them.

A name and its account are in different Cluster slots, so the name is claimed first. The claim is a
lease: it expires unless its account exists and has taken the name. A key holds a line for each
claim, and has several only for names that were registered before they counted as the same.
"""

import time
from collections.abc import Awaitable, Callable

from bura_matchmaker.accounts.account import Account
from bura_matchmaker.accounts.names import digest_of, name_taken
from bura_matchmaker.values import MAX_ATTEMPTS, read_value
from bura_serving.redis.client import Redis, StorageUnavailable
from bura_serving.redis.script import Script

_COMPARE_AND_SWAP = Script(__file__, "compare_and_swap")
_LEASE_SECONDS = 60

_Claims = dict[str, float]
"""When each was made, by its account's id."""


class NameIndex:
    def __init__(
        self,
        redis: Redis,
        key_prefix: str,
        form_of: Callable[[str], str],
        get_account: Callable[[str], Awaitable[Account | None]],
    ) -> None:
        self._redis = redis
        self._key_prefix = key_prefix
        self._form_of = form_of
        self._get_account = get_account

    async def holder(self, name: str) -> Account | None:
        for account_id in _parse(await read_value(self._redis, self._key(name))):
            if account := await self._if_named(account_id, name):
                return account
        return None

    async def claim(self, name: str, account_id: str) -> None:
        async def take(claims: _Claims) -> _Claims:
            for other in claims.keys() - {account_id}:
                is_leased = time.time() - claims[other] < _LEASE_SECONDS
                if is_leased or await self._if_named(other, name):
                    raise name_taken()
            return {account_id: time.time()}

        await self._change(name, take)

    async def add(self, account: Account) -> None:
        """For an account that has its name already, whoever else has one like it."""

        async def join(claims: _Claims) -> _Claims:
            return claims | {account.id: claims.get(account.id, 0)}

        await self._change(account.name, join)

    async def release(self, name: str, account_id: str) -> None:
        """Unless the account has the name."""

        async def leave(claims: _Claims) -> _Claims:
            if account_id not in claims or await self._if_named(account_id, name):
                return claims
            return {other: since for other, since in claims.items() if other != account_id}

        await self._change(name, leave)

    async def _if_named(self, account_id: str, name: str) -> Account | None:
        account = await self._get_account(account_id)
        if account and not account.is_guest and self._form_of(account.name) == self._form_of(name):
            return account
        return None

    async def _change(self, name: str, edit: Callable[[_Claims], Awaitable[_Claims]]) -> None:
        key = self._key(name)
        for _ in range(MAX_ATTEMPTS):
            claims = _parse(stored := await read_value(self._redis, key))
            if (edited := await edit(claims)) == claims:
                return
            lines = "\n".join(f"{account_id} {since:.3f}" for account_id, since in edited.items())
            if await self._redis.run(_COMPARE_AND_SWAP, [key], stored, lines, "", durable=True):
                return
        raise StorageUnavailable

    def _key(self, name: str) -> str:
        return f"{self._key_prefix}{{{digest_of(self._form_of(name))}}}"


def _parse(stored: bytes) -> _Claims:
    lines = map(str.split, stored.decode().splitlines())
    return {account_id: float(since) for account_id, since in lines}
