"""Calls that meet another's write, a flood, or a replica's start."""

import asyncio
import threading

import pytest

from bura.v1 import account_pb2 as api
from bura_players.accounts.accounts import Accounts
from bura_players.accounts.passwords import Passwords
from bura_players.accounts.store import AccountStore
from bura_players.ratings import standings
from bura_players.storage import database as storage
from bura_players.storage.dialects import begin, dialect_of
from bura_players.storage.schema.accounts import sign_ins
from bura_serving.auth.revocations import Revocations
from bura_serving.auth.tokens import Identity, Role
from bura_serving.refusals import Reason, Refused
from tests.support.accounts import PASSWORD
from tests.support.archives import days_ago, finished, ids_of
from tests.support.playing import bearer, refused
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]


def sign_out(archive, credentials):
    return archive.accounts.SignOut(api.SignOutRequest(), metadata=bearer(credentials.access_token))


async def test_a_flood_from_one_address_keeps_nobody_else_from_writing(start_archive, monkeypatch):
    monkeypatch.setattr(storage, "MAX_WAITING", 20)
    archive = await start_archive()
    guest, match = await archive.new_guest(), finished()
    is_held, may_go_on = threading.Event(), threading.Event()
    holding = asyncio.create_task(
        archive.database.write(lambda _: is_held.set() or may_go_on.wait(10))
    )
    await eventually(is_held.is_set)
    guess = api.SignInRequest(name="Nobody", password=PASSWORD)
    flood = [asyncio.ensure_future(archive.accounts.SignIn(guess)) for _ in range(60)]

    def waiting():
        return sum(not each.done() for each in flood)

    await eventually(lambda: waiting() < 30)
    before = waiting()
    others = asyncio.gather(archive.store(match), sign_out(archive, guest))
    await eventually(lambda: others.done() or waiting() <= before - 2)
    may_go_on.set()
    await asyncio.gather(holding, *flood, return_exceptions=True)
    await others
    assert ids_of(await archive.results()) == ids_of([match])


async def test_a_token_is_refreshed_while_the_database_takes_no_writes(start_archive, sql):
    archive = await start_archive()
    guest, connection = await archive.new_guest(), sql(archive.url)
    connection.execute(sign_ins.update().values(used_ms=days_ago(1)))
    begin(connection, dialect_of(connection).begin_write)
    request = api.RefreshTokenRequest(refresh_token=guest.refresh_token)
    try:
        assert (await archive.accounts.RefreshToken(request)).credentials.account == guest.account
    finally:
        connection.exec_driver_sql("ROLLBACK")


async def test_a_replica_refuses_a_revoked_token_from_its_first_call(start_archive):
    archive = await start_archive()
    await sign_out(archive, guest := await archive.new_guest())
    replica = await start_archive(archive.url)
    with refused("TOKEN_EXPIRED"):
        await sign_out(replica, guest)


async def test_a_change_of_password_in_flight_does_not_undo_a_reset(database, monkeypatch):
    accounts = Accounts(AccountStore(database, 90, Revocations(), standings.relist))
    guest = await accounts.add_guest("", api.ACCOUNT_KIND_GUEST, None)
    caller = Identity(Role.PLAYER, guest.account.id)
    account = (await accounts.register(caller, "Nino", PASSWORD, False, "here")).account
    matches, reset = Passwords.matches, []

    async def reset_meanwhile(*arguments):
        monkeypatch.setattr(Passwords, "matches", matches)
        reset.append(await accounts.reset_password(account, lambda *_: None))
        return await matches(*arguments)

    monkeypatch.setattr(Passwords, "matches", reset_meanwhile)
    with pytest.raises(Refused) as refusal:
        await accounts.change_password(caller, PASSWORD, "the thief's choice", "here")
    assert refusal.value.reason is Reason.TOKEN_EXPIRED
    assert (await accounts.sign_in("Nino", *reset, "here")).account.id == account.id
