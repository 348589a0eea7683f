"""Accounts, and the unique indexes of their names and external ids, in Redis."""

import time
from collections.abc import AsyncIterator, Callable

from bura.v1 import account_pb2
from bura_matchmaker.accounts.account import ACCOUNT_ID, Account, ExternalId, account_not_found
from bura_matchmaker.accounts.guest_index import GuestIndex
from bura_matchmaker.accounts.name_index import NameIndex
from bura_matchmaker.accounts.names import could_be_name, sign_in_form, skeleton_of
from bura_matchmaker.values import MAX_ATTEMPTS, read_value
from bura_serving.redis.client import Redis, StorageUnavailable
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused

_COMPARE_AND_SWAP = Script(__file__, "compare_and_swap")
_LOAD_TEST_SECONDS = 86_400


class AccountStore:
    def __init__(self, redis: Redis, guest_days: float) -> None:
        self.idle_seconds = guest_days * 86_400
        self.guests = GuestIndex(redis)
        self._redis = redis
        self._names = NameIndex(redis, "bura:name:", sign_in_form, self.get)
        self._skeletons = NameIndex(redis, "bura:skeleton:", skeleton_of, self.get)

    def expiry_of(self, account: Account) -> float | None:
        if account.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST:
            return account.created_at + min(_LOAD_TEST_SECONDS, self.idle_seconds)
        return account.used_at + self.idle_seconds if account.is_guest else None

    async def get(self, account_id: str) -> Account | None:
        stored = await self._read(account_id)
        return Account.model_validate_json(stored) if stored else None

    async def named(self, name: str) -> Account | None:
        return await self._names.holder(name) if could_be_name(name) else None

    async def is_name_taken(self, name: str) -> bool:
        return bool(await self._names.holder(name) or await self._skeletons.holder(name))

    async def find(self, account_id: str, name: str) -> Account:
        if account := await self.get(account_id) or await self.named(name):
            return account
        raise account_not_found()

    async def scan_ids(self) -> AsyncIterator[list[str]]:
        async for keys in self._redis.scan(_account_key("*")):
            yield [key.partition("{")[2].removesuffix("}") for key in keys]

    async def index(self, account: Account) -> None:
        if account.kind == account_pb2.ACCOUNT_KIND_GUEST and (expiry := self.expiry_of(account)):
            await self.guests.add(account.name, account.id, expiry)

    async def index_skeleton(self, account: Account) -> None:
        """For an account that registered without claiming it, or under older Unicode data."""
        if not account.is_guest:
            await self._skeletons.add(account)

    async def add(self, account: Account) -> None:
        await self._write(account, b"")

    async def change(self, account_id: str, edit: Callable[[Account], None]) -> Account:
        for _ in range(MAX_ATTEMPTS):
            if not (stored := await self._read(account_id)):
                raise account_not_found()
            edit(account := Account.model_validate_json(stored))
            if await self._write(account, stored):
                return account
        raise StorageUnavailable

    async def delete(self, account_id: str) -> None:
        while stored := await self._read(account_id):
            is_gone = await self._compare_and_swap(_account_key(account_id), stored, b"")
            if is_gone and (external_id := Account.model_validate_json(stored).external_id):
                for each in filter(None, (external_id, external_id.for_all_clients)):
                    await self.pass_external_id(each, account_id, "")

    async def holder_of(self, external_id: ExternalId) -> str:
        """An account's id, which may be stale, or empty."""
        return (await read_value(self._redis, _external_key(external_id))).decode()

    async def pass_external_id(self, external_id: ExternalId, holder: str, to: str) -> bool:
        return await self._compare_and_swap(
            _external_key(external_id), holder.encode(), to.encode()
        )

    async def claim_name(self, name: str, account_id: str) -> None:
        await self._skeletons.claim(name, account_id)
        try:
            await self._names.claim(name, account_id)
        except Refused as refusal:
            if refusal.reason is Reason.NAME_TAKEN:
                await self._skeletons.release(name, account_id)
            raise

    async def release_name(self, name: str, account_id: str) -> None:
        await self._names.release(name, account_id)
        await self._skeletons.release(name, account_id)

    async def _read(self, account_id: str) -> bytes:
        is_id = ACCOUNT_ID.fullmatch(account_id)
        return await read_value(self._redis, _account_key(account_id)) if is_id else b""

    async def _write(self, account: Account, stored: bytes) -> bool:
        expiry = self.expiry_of(account)
        ttl_ms = max(1, int((expiry - time.time()) * 1000)) if expiry else ""
        edited = account.model_dump_json(exclude_defaults=True).encode()
        await self.index(account)  # First: a stale entry is harmless, and a missing one is not.
        return await self._compare_and_swap(_account_key(account.id), stored, edited, ttl_ms)

    async def _compare_and_swap(
        self, key: str, old: bytes, new: bytes, ttl_ms: int | str = ""
    ) -> bool:
        return bool(await self._redis.run(_COMPARE_AND_SWAP, [key], old, new, ttl_ms, durable=True))


def _account_key(account_id: str) -> str:
    return f"bura:account:{{{account_id}}}"


def _external_key(external_id: ExternalId) -> str:
    return f"bura:external:{{{external_id.digest}}}"
