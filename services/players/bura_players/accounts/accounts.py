"""What can be done with an account, from signing up to deleting it."""

import secrets
import time
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple

import grpc
from sqlalchemy import Connection

from bura.v1 import account_pb2 as api
from bura_players import metrics
from bura_players.accounts import rows
from bura_players.accounts.account import Account, RefreshToken, sign_in_invalid
from bura_players.accounts.names import name_taken
from bura_players.accounts.passwords import (
    Passwords,
    change_digest,
    check_length,
    random_password,
)
from bura_players.accounts.recovery import code_digest, is_code_of, new_code, wrong_code
from bura_players.accounts.store import AccountStore, Step
from bura_players.accounts.throttle import Bucket, Throttle, charging_failures, take
from bura_serving.auth.tokens import Identity, token_expired
from bura_serving.language.lookalikes import sign_in_form
from bura_serving.refusals import Reason, Refused

_WRONG_AT_ADDRESS = Throttle("wrong passwords from your network", 2000, Reason.TOO_MANY_ATTEMPTS)
_WRONG_FOR_NAME = Throttle("wrong passwords for that name", 200, Reason.TOO_MANY_ATTEMPTS)
_WRONG_FOR_BOTH = Throttle("wrong passwords", 15, Reason.TOO_MANY_ATTEMPTS)


class SignedIn(NamedTuple):
    account: Account
    token: RefreshToken
    recovery_code: str = ""


class Accounts:
    def __init__(self, store: AccountStore) -> None:
        self.store = store
        self._passwords = Passwords()

    async def add_guest(
        self, name: str, kind: api.AccountKind.ValueType, sign_ups: Bucket | None
    ) -> SignedIn:
        account = Account(id=secrets.token_hex(10), name=name, kind=kind, created_at=time.time())
        account.add_sign_in(token := RefreshToken.new(account.id), account.created_at)
        account.guest_sign_in = token.sign_in

        def add(connection: Connection) -> None:
            if sign_ups:
                take(connection, [sign_ups])
            self.store.save(connection, None, account)

        await self.store.database.write(add)
        metrics.SIGN_UPS["guest"].inc(kind == api.ACCOUNT_KIND_GUEST)
        return SignedIn(account, token)

    async def register(
        self, caller: Identity, name: str, password: str, is_bot: bool, address: str
    ) -> SignedIn:
        account = await self._account_of(caller)
        kind = api.ACCOUNT_KIND_BOT if is_bot else api.ACCOUNT_KIND_REGISTERED
        if (account.name, account.kind) == (name, kind):  # A retry, if the password is the same.
            signed_in = await self.sign_in(name, password, address)
            return signed_in._replace(recovery_code=await self._renew_code(signed_in.account))
        check_length(password)
        _check_is_guest(account)
        if await self.store.database.read(rows.is_name_taken, name):  # Before the costly hash.
            raise name_taken()
        hashed = await self._passwords.hash(password, account.id)
        token, code = RefreshToken.new(account.id), new_code()

        def take_name(account: Account) -> None:
            _check_is_guest(account)
            account.name, account.kind, account.password = name, kind, hashed
            account.recovery, account.password_set_at = code_digest(code), time.time()
            account.add_sign_in(token, time.time())

        # A bot must not play on with a token that calls it a guest.
        registered = await self.store.change(account.id, take_name, revoke=is_bot)
        metrics.SIGN_UPS["password"].inc()
        return SignedIn(registered, token, code)

    async def sign_in(self, name: str, password: str, address: str) -> SignedIn:
        found = await self._check_password(await self.store.named(name), name, address, password)
        token = RefreshToken.new(found.id)

        def add_sign_in(account: Account) -> None:
            if account.password != found.password:
                raise _wrong_password()
            account.check_not_banned()
            account.add_sign_in(token, time.time())

        return SignedIn(await self.store.change(found.id, add_sign_in), token)

    async def refresh(self, token: RefreshToken) -> SignedIn:
        now, idle_seconds = time.time(), self.store.idle_seconds

        def record_use(account: Account) -> None:
            account.sign_in_of(token, now, idle_seconds).used_at = now
            if ends_guest_sign_in:
                account.end_guest_sign_in()

        if not (account := await self.store.get(token.account_id)):
            raise sign_in_invalid()
        unused_seconds = now - account.sign_in_of(token, now, idle_seconds).used_at
        # Whoever has a later token has no need to retry Register.
        ends_guest_sign_in = account.former_guest_sign_in not in (None, token.sign_in)
        if ends_guest_sign_in or unused_seconds > min(60, idle_seconds / 10):
            try:
                account = await self.store.change(account.id, record_use)
            except Refused as refusal:
                # While the database can be read, tables take no expired token. So a full disk must
                # not stop a refresh, and the next one records the use.
                if refusal.reason.code is not grpc.StatusCode.UNAVAILABLE:
                    raise
        account.check_not_banned()
        return SignedIn(account, token)

    async def sign_out(self, caller: Identity, everywhere: bool) -> None:
        def end(account: Account) -> None:
            account.end_guest_sign_in()
            if everywhere:
                account.end_sign_ins()
            elif caller.sign_in not in account.keys:
                account.sign_ins.pop(caller.sign_in, None)

        await self.store.change(caller.id, end, revoke=True)

    async def change_password(self, caller: Identity, old: str, new: str, address: str) -> None:
        account = await self._account_of(caller)
        _check_has_password(account)
        check_length(new)
        change = change_digest(old, new)
        last_change = account.last_change if account.allows_retry(time.time()) else ""
        async with self._charging_wrong_passwords(account, account.name, address):
            if await self._passwords.matches(account.password, old, address):
                hashed = await self._passwords.hash(new, account.id)
                hashed_change = await self._passwords.hash(change, account.id)
            elif await self._passwords.matches(last_change, change, address):  # A retry.
                hashed, hashed_change = account.password, account.last_change
            else:
                raise _wrong_password()

        def set_password(latest: Account) -> None:
            if latest.password != account.password:  # Whatever set it revoked the caller's token.
                raise token_expired()
            latest.set_password(hashed, time.time(), caller.sign_in, hashed_change)

        await self.store.change(account.id, set_password, revoke=True)

    async def reset_password(self, account: Account, then: Step) -> str:
        """It also gives one to an account whose provider has gone. The recovery code is void, since
        whoever took the account may have it."""
        if account.is_guest:
            raise Refused(Reason.WRONG_KIND_OF_ACCOUNT, "A guest has no password.")
        hashed = await self._passwords.hash(password := random_password(), account.id)

        def reset(account: Account) -> None:
            account.set_password(hashed, time.time())
            account.recovery = ""

        await self.store.change(account.id, reset, revoke=True, then=then)
        return password

    async def recover(self, name: str, code: str, password: str, address: str) -> SignedIn:
        check_length(password)
        found = await self.store.named(name)
        is_retry = found and await self._repeats_recovery(found, code, password, address)
        if not found or not (is_retry or is_code_of(found.recovery, code)):
            raise wrong_code()
        hashed = found.password if is_retry else await self._passwords.hash(password, address)
        token, next_code = RefreshToken.new(found.id), new_code()

        def recover(account: Account) -> None:
            if account.recovery != found.recovery or (is_retry and account.password != hashed):
                raise wrong_code()
            account.check_not_banned()
            account.set_password(hashed, time.time())
            account.recovery, account.used_recovery = code_digest(next_code), code_digest(code)
            account.add_sign_in(token, time.time())

        return SignedIn(await self.store.change(found.id, recover, revoke=True), token, next_code)

    async def renew_recovery_code(self, caller: Identity, password: str, address: str) -> str:
        account = await self._account_of(caller)
        _check_has_password(account)
        await self._check_password(account, account.name, address, password)
        return await self._renew_code(account)

    async def confirm_deletion(self, caller: Identity, password: str, address: str) -> None:
        """It passes if the account is already deleted."""
        account = await self.store.get(caller.id)
        if account and account.has_password:
            await self._check_password(account, account.name, address, password)
        elif account and caller.is_guest and not account.is_guest:
            raise token_expired()  # With no password to ask for, the token is the only proof.

    async def add_key(self, caller: Identity, label: str) -> SignedIn:
        token = RefreshToken.new(caller.id)

        def add(account: Account) -> None:
            _check_may_manage_keys(account, caller)
            account.add_sign_in(token, time.time(), label)

        return SignedIn(await self.store.change(caller.id, add), token)

    async def revoke_key(self, caller: Identity, key_id: str) -> None:
        def revoke(account: Account) -> None:
            _check_may_manage_keys(account, caller)
            if key_id in account.keys:
                del account.sign_ins[key_id]

        await self.store.change(caller.id, revoke, revoke=True)

    async def _account_of(self, caller: Identity) -> Account:
        return await self.store.find(caller.id)

    async def _repeats_recovery(
        self, account: Account, code: str, password: str, address: str
    ) -> bool:
        """The answer tells whether the password is right, so it counts as a guess."""
        if not (account.allows_retry(time.time()) and is_code_of(account.used_recovery, code)):
            return False
        try:
            await self._check_password(account, account.name, address, password)
        except Refused as refusal:
            if refusal.reason is not Reason.WRONG_PASSWORD:
                raise
            return False
        return True

    async def _check_password(
        self, account: Account | None, name: str, address: str, password: str
    ) -> Account:
        async with self._charging_wrong_passwords(account, name, address):
            if account and await self._passwords.matches(account.password, password, address):
                return account
            raise _wrong_password()

    def _charging_wrong_passwords(
        self, account: Account | None, name: str, address: str
    ) -> AbstractAsyncContextManager[None]:
        """Guesses count against one password, so setting another lifts a name's limits. Nothing
        lifts a network's, since a guesser has accounts too."""
        guessed = f"{sign_in_form(name)} {account.password if account else ''}"
        return charging_failures(
            self.store.database,
            Reason.WRONG_PASSWORD,
            _WRONG_FOR_BOTH.of(f"{address} {guessed}"),
            _WRONG_FOR_NAME.of(guessed),
            _WRONG_AT_ADDRESS.of(address),
        )

    async def _renew_code(self, checked: Account) -> str:
        code = new_code()

        def renew(account: Account) -> None:
            if account.password != checked.password:
                raise _wrong_password()
            account.recovery = code_digest(code)

        await self.store.change(checked.id, renew)
        return code


def _wrong_password() -> Refused:
    return Refused(Reason.WRONG_PASSWORD, "The name or the password is wrong.")


def _check_is_guest(account: Account) -> None:
    if account.kind != api.ACCOUNT_KIND_GUEST:
        raise Refused(Reason.WRONG_KIND_OF_ACCOUNT, "Only a guest can take a name.")


def _check_has_password(account: Account) -> None:
    if not account.has_password:
        whose = "A guest" if account.is_guest else "This account"
        raise Refused(Reason.WRONG_KIND_OF_ACCOUNT, f"{whose} has no password.")


def _check_may_manage_keys(account: Account, caller: Identity) -> None:
    by_password = account.sign_ins.keys() - account.keys.keys() - {account.former_guest_sign_in}
    if account.kind != api.ACCOUNT_KIND_BOT or caller.sign_in not in by_password:
        raise Refused(
            Reason.WRONG_KIND_OF_ACCOUNT, "Only a bot, signed in by password, manages keys."
        )
