"""Changing an account, in one transaction with all that follows from the change."""

from collections.abc import Callable

from sqlalchemy import Connection

from bura.internal.v1.feed_pb2 import Change, Revocation
from bura.v1 import account_pb2
from bura_players.accounts import rows
from bura_players.accounts.account import Account, account_not_found
from bura_players.accounts.names import name_taken
from bura_players.feed import changes
from bura_players.stats import counts
from bura_players.storage.database import Database
from bura_serving.auth.revocations import KEEP_SECONDS, Revocations

Edit = Callable[[Account], None]
Step = Callable[[Connection, Account], None]

_LOAD_TEST_SECONDS = 86_400


class AccountStore:
    def __init__(
        self, database: Database, guest_days: float, revocations: Revocations, relist: Step
    ) -> None:
        """`relist` is given an account whose kind or ban has changed."""
        self.database = database
        self.idle_seconds = guest_days * 86_400
        self._revocations = revocations
        self._relist = relist

    def expiry_of(self, account: Account) -> float | None:
        if account.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST:
            return account.created_at + min(_LOAD_TEST_SECONDS, self.idle_seconds)
        return account.used_at + self.idle_seconds if account.is_guest else None

    async def get(self, account_id: str) -> Account | None:
        return await self.database.read(rows.get, account_id)

    async def named(self, name: str) -> Account | None:
        return await self.database.read(rows.signing_in_as, name)

    async def find(self, account_id: str) -> Account:
        if account := await self.get(account_id):
            return account
        raise account_not_found()

    async def change(
        self, account_id: str, edit: Edit, revoke: bool = False, then: Step | None = None
    ) -> Account:
        """With `revoke`, every access token that it has been given ends."""
        return await self.change_with(account_id, lambda _, account: edit(account), revoke, then)

    async def change_with(
        self, account_id: str, edit: Step, revoke: bool = False, then: Step | None = None
    ) -> Account:
        """For an edit that needs the transaction."""

        def change(connection: Connection) -> Account:
            if not (before := rows.get(connection, account_id)):
                raise account_not_found()
            edit(connection, account := before.model_copy(deep=True))
            account.generation += revoke
            self.save(connection, before, account)
            if then:
                then(connection, account)
            return account

        account = await self.database.write(change)
        if revoke:  # The feed is a second behind.
            self._revocations.apply(_revocation_of(account))
        return account

    def save(self, connection: Connection, before: Account | None, account: Account) -> None:
        is_newly_named = not account.is_guest and (not before or before.is_guest)
        if is_newly_named and rows.is_name_taken(connection, account.name):
            raise name_taken()
        rows.save(connection, before, account, self.expiry_of(account))
        is_new = not before and account.kind != account_pb2.ACCOUNT_KIND_LOAD_TEST
        made = {counts.NEW_ACCOUNTS: is_new, counts.REGISTERED: is_newly_named}
        counts.add(connection, {(counts.today(), name): 1 for name in made if made[name]})
        if not before:
            return
        if (before.kind, before.ban) != (account.kind, account.ban):
            self._relist(connection, account)
        if (before.name, before.kind) != (account.name, account.kind):
            changes.append(connection, [Change(renamed_account_id=account.id)])
        if before.generation != account.generation:
            changes.append(connection, [Change(revocation=_revocation_of(account))])


def _revocation_of(account: Account) -> Revocation:
    return Revocation(
        account_id=account.id,
        generation=account.generation,
        banned=account.ban is not None,
        keep_seconds=KEEP_SECONDS,
    )
