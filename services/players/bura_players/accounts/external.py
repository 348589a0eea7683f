"""Signing in a player for whom a provider or a backend vouches. Each way is one transaction."""

import secrets
import time
from collections.abc import Iterator

from sqlalchemy import Connection

from bura.v1.account_pb2 import ACCOUNT_KIND_GUEST, ACCOUNT_KIND_REGISTERED
from bura_players import metrics
from bura_players.accounts import rows
from bura_players.accounts.account import Account, ExternalId, RefreshToken
from bura_players.accounts.accounts import SignedIn
from bura_players.accounts.names import (
    MAX_NAME_LENGTH,
    check_allowed,
    clean_registered_name,
    is_allowed,
    name_taken,
)
from bura_players.accounts.store import AccountStore
from bura_players.accounts.throttle import Bucket, take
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
        if not 0 < len(user_id) <= MAX_USER_ID_LENGTH:
            sentence = f"A user id has 1 to {MAX_USER_ID_LENGTH} characters."
            raise Refused(Reason.MALFORMED_REQUEST, sentence)
        who = ExternalId(issuer=f"backend:{backend}", subject=user_id)

        def sign_in(connection: Connection) -> tuple[SignedIn, bool]:
            if holder := rows.holder_of(connection, who):
                return self._add_sign_in(connection, holder, holder.model_copy(deep=True)), False
            wanted = clean_registered_name(name or "Player", may_be_reserved=True)
            if not is_allowed(wanted, self._blocked.list):
                wanted = "Player"
            account = _registered(None, first_free(connection, wanted), who)
            return self._add_sign_in(connection, None, account), True

        signed_in, is_new = await self._store.database.write(sign_in)
        metrics.SIGN_UPS["backend"].inc(is_new)
        return signed_in

    def _add_sign_in(
        self, connection: Connection, before: Account | None, account: Account
    ) -> SignedIn:
        account.check_not_banned()
        account.add_sign_in(token := RefreshToken.new(account.id), time.time())
        self._store.save(connection, before, account)
        return SignedIn(account, token)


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
