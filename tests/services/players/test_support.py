"""Finding players, and the audit log."""

import pytest

from bura_client import BuraError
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
    for nobody in ("", unique_name(), "a" + "\u0301\u0316" * 15_000, "0" * 20, "a\0b"):
        assert [each async for each in admin.players(nobody)] == []
    with refused("ACCOUNT_NOT_FOUND"):
        await client.profile(name="a" + "\u0301\u0316" * 15_000)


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


async def test_the_audit_log_is_paged(services, guests, operator):
    admin, (player,) = await operator(services), await guests(services, 1)
    account_id = player.credentials.account.id
    for number in range(102):
        await admin.set_ban(account_id, False, reason=str(number))
    details = [each.detail async for each in admin.audit_log(account_id)]
    assert details == list(map(str, reversed(range(102))))


async def test_a_table_can_be_ended_while_players_is_away_and_is_audited_later(
    brisk_services, guests, operator
):
    services, admin = brisk_services, await operator(brisk_services)
    table = await (await guests(services, 1))[0].play_computer()
    await services.players[0].stop()
    try:
        await admin.end_table(table.id)
        assert await services.redis.keys("*audit*")
    finally:
        await services.players[0].start()

    async def has_left_redis():
        return not await services.redis.keys("*audit*")

    await eventually(has_left_redis)
    log = [each.action async for each in admin.audit_log() if each.table_id == table.id]
    assert log == ["end-table"]
