"""Finding players, and the audit log, with an archive and without."""

import pytest
from bura_matchmaker.backfill import Backfill

from bura.v1 import account_pb2
from bura_client import BuraError
from bura_players.accounts.store import AccountStore
from bura_players.admin.search import Directory
from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import refused, resigned_match
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]


async def test_an_ambiguous_name_lists_the_candidates_and_changes_nothing(
    services, guests, operator
):
    admin, (owner, guest), name = await operator(services), await guests(services, 2), unique_name()
    accounts = [await owner.register(name, PASSWORD), await guest.sign_in_as_guest(name.upper())]
    for act in (admin.set_ban, admin.reset_password, admin.erase, admin.download_data):
        with pytest.raises(BuraError) as caught:
            await act(name)
        assert caught.value.reason == "AMBIGUOUS_NAME"
        assert all(each.id in str(caught.value) for each in accounts)
    found = [each async for each in admin.players(name)]
    assert [(each.account, each.banned) for each in found] == [(each, False) for each in accounts]
    assert await owner.sign_in(name, PASSWORD)

    await guest.register(unique_name(), PASSWORD)
    assert await admin.set_ban(name) == accounts[0]


async def test_guests_who_share_a_name_are_paged(services, guests, operator):
    admin, (client,), name = await operator(services), await guests(services, 1), unique_name("ნ")
    ids = [(await client.sign_in_as_guest(name)).id for _ in range(25)]
    assert sorted([each.account.id async for each in admin.players(name)]) == sorted(ids)
    with pytest.raises(BuraError, match="and more"):
        await admin.set_ban(name)
    for nobody in ("", unique_name(), "a" + "\u0301\u0316" * 15_000, "0" * 20):
        assert [each async for each in admin.players(nobody)] == []
    with refused("ACCOUNT_NOT_FOUND"):
        await client.profile(name="a" + "\u0301\u0316" * 15_000)


async def test_a_guest_of_the_last_release_is_found_by_name(connect, bare_server):
    stored = b'{"id":"%s","name":"Nino","kind":1,"created_at":4e9}' % (b"a" * 20)
    await bare_server.nodes[0].do("SET", f"bura:account:{{{'a' * 20}}}", stored)
    accounts = AccountStore(await connect(), 90)
    directory = Directory(accounts, None, None, Backfill(accounts, None).ensure_guests_indexed)
    assert (await directory.only("nino")).kind == account_pb2.ACCOUNT_KIND_GUEST


async def test_an_operator_sees_a_players_past(brisk_services, guests, operator):
    admin, (player, other) = await operator(brisk_services), await guests(brisk_services, 2)
    account = await player.sign_in_as_guest(unique_name())
    over = await resigned_match([player, other], rated=True)
    live = await player.play_computer()

    (found,) = [each async for each in admin.players(account.id.upper())]
    assert [each.table.id for each in found.live_tables] == [live.id]
    assert [each.played for each in found.standings] == [0, 1, 0]
    assert [each.table.id async for each in admin.matches(account.id)] == [over.id]

    await admin.set_ban(account.name, reason="Rude.")
    (found,) = [each async for each in admin.players(account.id)]
    assert (found.account, found.banned, found.ban_reason) == (account, True, "Rude.")
    await admin.set_ban(account.id, False)
    await admin.set_ban(other.credentials.account.id)
    log = [(each.operator, each.action, each.detail) async for each in admin.audit_log(account.id)]
    assert log == [("tests", "unban", ""), ("tests", "ban", "Rude.")]


async def test_the_audit_log_is_paged_and_outlasts_the_archives_absence(
    brisk_services, guests, operator
):
    services, admin = brisk_services, await operator(brisk_services)
    account_id = (await guests(services, 1))[0].credentials.account.id
    for number in range(102):
        if number == 101:
            await services.players[0].stop()
        await admin.set_ban(account_id, reason=str(number))
    assert await services.redis.keys("*audit*")
    await services.players[0].start()

    async def has_left_redis():
        return not await services.redis.keys("*audit*")

    for _ in range(2):
        details = [each.detail async for each in admin.audit_log(account_id)]
        assert details == list(map(str, reversed(range(102))))
        await eventually(has_left_redis)
