"""Signing in a player for whom a provider or a backend vouches. Each way is one transaction."""

import secrets
import time
from collections.abc import Iterator

from sqlalchemy import Connection

from bura.v1.account_pb2 import ACCOUNT_KIND_GUEST, ACCOUNT_KIND_REGISTERED
from bura_players import metrics
from bura_players.accounts import rows, sign_in_links
from bura_players.accounts.account import Account, ExternalId, RefreshToken
from bura_players.accounts.accounts import SignedIn
from bura_players.accounts.names import (
    MAX_NAME_LENGTH,
    check_allowed,
    clean_registered_name,
    is_allowed,
    name_taken,
)
from bura_players.accounts.sign_in_links import Link
from bura_players.accounts.store import AccountStore
from bura_players.accounts.throttle import Bucket, take
from bura_players.times import now_ms
from bura_serving.language.blocked_words import BlockedWords
from bura_serving.refusals import Reason, Refused

MAX_USER_ID_LENGTH = 256


class ExternalAccounts:
    def __init__(self, store: AccountStore, blocked: BlockedWords) -> None:
        self._blocked = blocked
        self._store = store

    async def sign_in_by_provider(
        self, who: ExternalId, name: str, caller_id: str, leave_guest: bool, sign_ups: Bucket
    ) -> SignedIn:
        def sign_in(connection: Connection) -> tuple[SignedIn, bool]:
            caller = rows.get(connection, caller_id)
            guest = caller if caller and caller.kind == ACCOUNT_KIND_GUEST else None
            if not (holder := rows.holder_of(connection, who)):
                account = _registered(guest, _chosen(name), who)
                check_allowed(account.name, self._blocked.list)
                take(connection, [sign_ups])
                return self._add_sign_in(connection, guest, account), True
            if guest and not leave_guest:
                raise Refused(
                    Reason.IDENTITY_HAS_ACCOUNT,
                    "You have an account here already. If you go on to it, the matches that you "
                    "played as a guest stay behind.",
                )
            account = holder.model_copy(deep=True)
            held = account.external_id
            if held and not held.object_id and not rows.holder_by_object_id(connection, who):
                held.object_id = who.object_id
            return self._add_sign_in(connection, holder, account), False

        signed_in, is_new = await self._store.database.write(sign_in)
        metrics.SIGN_UPS["provider"].inc(is_new)
        return signed_in

    async def sign_in_by_backend(self, backend: str, user_id: str, name: str) -> SignedIn:
        who = _user_of(backend, user_id)

        def sign_in(connection: Connection) -> tuple[SignedIn, bool]:
            holder = rows.holder_of(connection, who)
            account = holder.model_copy(deep=True) if holder else self._new(connection, who, name)
            return self._add_sign_in(connection, holder, account), not holder

        signed_in, is_new = await self._store.database.write(sign_in)
        metrics.SIGN_UPS["backend"].inc(is_new)
        return signed_in

    async def add_link(self, backend: str, user_id: str, name: str, page: str) -> Link:
        who = _user_of(backend, user_id)

        def add(connection: Connection) -> tuple[Link, bool]:
            holder = rows.holder_of(connection, who)
            account = holder or self._new(connection, who, name)
            account.check_not_banned()
            if not holder:
                self._store.save(connection, None, account)
            return sign_in_links.add(connection, account, page, now_ms()), not holder

        link, is_new = await self._store.database.write(add)
        metrics.SIGN_UPS["backend"].inc(is_new)
        return link

    async def sign_in_by_link(self, code: str) -> SignedIn:
        def sign_in(connection: Connection) -> SignedIn:
            holder = sign_in_links.use_up(connection, code, now_ms())
            return self._add_sign_in(connection, holder, holder.model_copy(deep=True))

        # Anyone may call, so a wrong code must not hold up the one writer.
        await self._store.database.read(sign_in_links.account_of, code, now_ms())
        return await self._store.database.write(sign_in)

    def _new(self, connection: Connection, who: ExternalId, name: str) -> Account:
        wanted = clean_registered_name(name or "Player", may_be_reserved=True)
        if not is_allowed(wanted, self._blocked.list):
            wanted = "Player"
        return _registered(None, first_free(connection, wanted), who)

    def _add_sign_in(
        self, connection: Connection, before: Account | None, account: Account
    ) -> SignedIn:
        account.check_not_banned()
        account.add_sign_in(token := RefreshToken.new(account.id), time.time())
        self._store.save(connection, before, account)
        return SignedIn(account, token)


def _user_of(backend: str, user_id: str) -> ExternalId:
    if not 0 < len(user_id) <= MAX_USER_ID_LENGTH:
        sentence = f"A user id has 1 to {MAX_USER_ID_LENGTH} characters."
        raise Refused(Reason.MALFORMED_REQUEST, sentence)
    return ExternalId(issuer=f"backend:{backend}", subject=user_id)


def _registered(guest: Account | None, name: str, who: ExternalId) -> Account:
    new = Account(id=secrets.token_hex(10), name=name, kind=0, created_at=time.time())
    account = guest.model_copy(deep=True) if guest else new
    account.name, account.kind, account.external_id = name, ACCOUNT_KIND_REGISTERED, who
    account.end_guest_sign_in()
    return account


def first_free(connection: Connection, wanted: str) -> str:
    for name in _with_digits(wanted):
        try:
            if not rows.is_name_taken(connection, clean_registered_name(name)):
                return name
        except Refused as refusal:  # A reserved name.
            if refusal.reason is not Reason.NAME_TAKEN:
                raise
    raise name_taken()


def _chosen(name: str) -> str:
    if not name:
        raise Refused(Reason.NAME_NEEDED, "Choose the name that other players will see.")
    return clean_registered_name(name)


def _with_digits(name: str) -> Iterator[str]:
    yield name
    for digits in range(2, 12):
        yield f"{name[: MAX_NAME_LENGTH - digits - 1].strip()} {secrets.randbelow(10**digits)}"
