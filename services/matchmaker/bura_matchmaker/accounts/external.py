"""Signing in a player for whom a provider or a backend vouches.

An external id and its account are in different Cluster slots. So the id first points at a guest,
which then takes the name and the id. Whoever finds that half done finishes it.

Where a person's subject differs by client, their object id is a second index to the account. The
subject is tried first, so that an account which has no object id yet, or a person's second
account, is still reached by the client that made it.
"""

import secrets
import time
from collections.abc import Iterable, Iterator

from bura.v1.account_pb2 import ACCOUNT_KIND_GUEST, ACCOUNT_KIND_REGISTERED
from bura_matchmaker import metrics
from bura_matchmaker.accounts.account import NO_PASSWORD, Account, ExternalId, RefreshToken
from bura_matchmaker.accounts.accounts import SignedIn
from bura_matchmaker.accounts.names import MAX_NAME_LENGTH, clean_registered_name, name_taken
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.throttle import Throttle
from bura_matchmaker.values import MAX_ATTEMPTS
from bura_serving.calls.cancellation import uninterrupted
from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Reason, Refused

MAX_USER_ID_LENGTH = 256


class ExternalAccounts:
    def __init__(self, store: AccountStore, sign_ups: Throttle) -> None:
        self._store = store
        self._sign_ups = sign_ups

    async def sign_in_by_provider(
        self, external_id: ExternalId, name: str, caller_id: str, leave_guest: bool, address: str
    ) -> SignedIn:
        caller = await self._store.get(caller_id)
        guest = caller if caller and caller.kind == ACCOUNT_KIND_GUEST else None
        holder = await self._holder(external_id)
        if not holder or holder.is_guest:
            holder = await self._holder_by_object_id(external_id) or holder
        if not holder:
            name = _chosen(name)
            if await self._store.is_name_taken(name) and not await self._holder(external_id):
                raise name_taken()
            await self._sign_ups.charge(address)
            holder = await self._claim(external_id, guest)
        if guest and guest.id != holder.id and not leave_guest:
            raise Refused(
                Reason.IDENTITY_HAS_ACCOUNT,
                "You have an account here already. If you go on to it, the matches that you played "
                "as a guest stay behind.",
            )
        if holder.is_guest:
            await uninterrupted(self._register(holder, external_id, [_chosen(name)], "provider"))
        await self._index_object_id(holder.id, external_id)
        return await self._add_sign_in(holder.id)

    async def sign_in_by_backend(self, backend: str, user_id: str, name: str) -> SignedIn:
        if not 0 < len(user_id) <= MAX_USER_ID_LENGTH:
            sentence = f"A user id has 1 to {MAX_USER_ID_LENGTH} characters."
            raise Refused(Reason.MALFORMED_REQUEST, sentence)
        external_id = ExternalId(issuer=f"backend:{backend}", subject=user_id)
        holder = await self._holder(external_id)
        if not holder or holder.is_guest:
            names = _with_digits(clean_registered_name(name or "Player", may_be_reserved=True))
            holder = holder or await self._claim(external_id, None)
            await uninterrupted(self._register(holder, external_id, names, "backend"))
        return await self._add_sign_in(holder.id)

    async def _holder(self, external_id: ExternalId) -> Account | None:
        return _if_holding(
            await self._store.get(await self._store.holder_of(external_id)), external_id
        )

    async def _holder_by_object_id(self, external_id: ExternalId) -> Account | None:
        if not (shared := external_id.for_all_clients):
            return None
        account = await self._store.get(await self._store.holder_of(shared))
        is_holding = (
            account and account.external_id and account.external_id.for_all_clients == shared
        )
        return account if is_holding else None

    async def _index_object_id(self, account_id: str, external_id: ExternalId) -> None:
        """Unless another account has it. The account is first, so deletion finds the key."""
        if not (shared := external_id.for_all_clients):
            return
        stale_holder = await self._store.holder_of(shared)
        if await self._holder_by_object_id(external_id):
            return

        def note(account: Account) -> None:
            if account.external_id and not account.external_id.object_id:
                account.external_id.object_id = external_id.object_id

        await self._store.change(account_id, note)
        await self._store.pass_external_id(shared, stale_holder, account_id)

    async def _claim(self, external_id: ExternalId, guest: Account | None) -> Account:
        """For `guest` or a new one. If another call was first, it returns that one's account."""
        claimant = guest or Account(
            id=secrets.token_hex(10), name="Guest", kind=ACCOUNT_KIND_GUEST, created_at=time.time()
        )
        if not guest:
            await self._store.add(claimant)
        for _ in range(MAX_ATTEMPTS):
            holder_id = await self._store.holder_of(external_id)
            if holder := _if_holding(await self._store.get(holder_id), external_id):
                if not guest:
                    await self._store.delete(claimant.id)
                    await self._store.guests.remove(claimant.name, claimant.id)
                return holder
            if await self._store.pass_external_id(external_id, holder_id, claimant.id):
                return claimant
        raise StorageUnavailable

    async def _register(
        self, guest: Account, external_id: ExternalId, names: Iterable[str], kind: str
    ) -> None:
        name, is_new = await self._first_free(names, guest.id), False

        def take_name(account: Account) -> None:
            nonlocal is_new
            if not _if_holding(account, external_id):
                raise Refused(Reason.WRONG_KIND_OF_ACCOUNT, "Only a guest can take a name.")
            if is_new := account.is_guest:
                account.name, account.kind = name, ACCOUNT_KIND_REGISTERED
                account.password, account.external_id = NO_PASSWORD, external_id
                account.end_guest_sign_in()

        await self._store.change(guest.id, take_name)
        await self._store.release_name(name, guest.id)  # Unless the account now has it.
        await self._store.guests.remove(guest.name, guest.id)
        metrics.SIGN_UPS[kind].inc(is_new)

    async def _first_free(self, names: Iterable[str], account_id: str) -> str:
        for name in names:
            try:
                await self._store.claim_name(clean_registered_name(name), account_id)
            except Refused as refusal:
                if refusal.reason is not Reason.NAME_TAKEN:
                    raise
            else:
                return name
        raise name_taken()

    async def _add_sign_in(self, account_id: str) -> SignedIn:
        token = RefreshToken.new(account_id)

        def add(account: Account) -> None:
            account.check_not_banned()
            account.add_sign_in(token, time.time())

        return SignedIn(await self._store.change(account_id, add), token)


def _if_holding(account: Account | None, external_id: ExternalId) -> Account | None:
    held = account and account.external_id
    is_holding = account and (account.is_guest or (held and held.digest == external_id.digest))
    return account if is_holding else None


def _chosen(name: str) -> str:
    if not name:
        raise Refused(Reason.NAME_NEEDED, "Choose the name that other players will see.")
    return clean_registered_name(name)


def _with_digits(name: str) -> Iterator[str]:
    yield name
    for digits in range(2, 12):
        yield f"{name[: MAX_NAME_LENGTH - digits - 1].strip()} {secrets.randbelow(10**digits)}"
