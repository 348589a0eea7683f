import asyncio

import pytest

from bura.v1 import game_pb2 as game
from bura_rules.replay import replay
from bura_serving.auth.tokens import Role
from bura_table.storage.keys import pattern_of
from tests.support.accounts import PASSWORD, token_for, unique_name
from tests.support.playing import (
    play_out,
    played,
    refused,
    resigned_match,
    seat_together,
    view_where,
)
from tests.support.waiting import eventually


async def test_only_an_operator_may_operate(services, guests):
    (client,) = await guests(services, 1)
    for token in (client.credentials.access_token, token_for(Role.LOAD_TESTER)):
        admin = client.as_operator(token)
        for call in (
            admin.set_maintenance(True),
            admin.inspect_table(""),
            anext(admin.export_records()),
        ):
            with refused("WRONG_KIND_OF_TOKEN", "PERMISSION_DENIED"):
                await call


async def test_a_ban_ends_open_streams_and_can_be_lifted(services, guests, operator):
    admin, (offender, other) = await operator(services), await guests(services, 2)
    await offender.register(name := unique_name(), PASSWORD)
    await resigned_match([other, offender], rated=True)
    table = await offender.play_computer()
    await view_where(table, lambda view: view.hand_number)
    watched = await offender.watch((await other.play_computer(public=True)).id)
    searching = asyncio.create_task(offender.find_match(clock=(599, 599)))

    await admin.set_ban(name, reason="Rudeness.")
    for stream in (view_where(watched, lambda view: False), searching):
        with refused("ACCOUNT_BANNED", "PERMISSION_DENIED"):
            await stream
    with refused("ACCOUNT_BANNED"):
        await offender.sign_in(name, PASSWORD)
    assert not any(each.rank for each in (await other.profile(name=name)).standings)

    await admin.set_ban(name, False)
    await offender.sign_in(name, PASSWORD)
    assert any(each.rank for each in await offender.standings())
    await view_where(await offender.join(table.id), lambda view: view.HasField("match_result"))
    assert (await offender.get_record(table.id))["stopped"]["seat"] == table.seat
    with refused("ACCOUNT_NOT_FOUND"):
        await admin.set_ban("nobody at all")


async def test_a_reset_password_is_the_only_way_in(services, guests, operator):
    admin, (client, guest) = await operator(services), await guests(services, 2)
    account = await client.register(unique_name(), PASSWORD)
    reset = await admin.reset_password(account.id)
    with refused("REFRESH_TOKEN_INVALID"):
        await client.sign_in_with_token(client.credentials.refresh_token)
    assert await client.sign_in(account.name, reset.password) == account
    with refused("WRONG_KIND_OF_ACCOUNT"):
        await admin.reset_password(guest.credentials.account.id)


@pytest.mark.redis_layout
async def test_a_table_is_reported_inspected_and_ended(services, guests, operator):
    admin, clients = await operator(services), await guests(services, 2)
    table, other = await seat_together(clients, rated=True)
    await other.say("rude words")
    for _ in range(2):
        await table.report(other.seat, "see the chat")
    (report,) = [each async for each in admin.reports() if each.table.id == table.id]
    assert (report.reported_seat, report.note, report.chat[0].text) == (
        other.seat,
        "see the chat",
        "rude words",
    )
    await admin.dismiss_report(report.id)
    assert report not in [each async for each in admin.reports()]

    assert table.id in [each.table.id async for each in admin.tables()]
    inspected = await admin.inspect_table(table.id)
    assert (inspected.chat, list(inspected.snapshot.view.cards)) == (report.chat, [])
    for _ in range(2):
        assert (await admin.end_table(table.id)).end == game.MATCH_END_CANCELLED
    await view_where(table, lambda view: view.HasField("match_result"))
    assert (
        replay(await clients[0].get_record(table.id)).as_json()["stopped"]["reason"] == "cancelled"
    )

    async def is_free():
        return not await clients[0].live_tables()

    await eventually(is_free)
    assert await played(clients[0]) == 0


async def test_maintenance_stops_new_matches_while_running_ones_finish(deploy, guests, operator):
    services = await deploy(retry_window=0.1)
    admin, (player, host) = await operator(services), await guests(services, 2)
    table, invitation = await player.play_computer(target=7), await host.invite()

    assert await admin.set_maintenance(True, "Back at noon.") == 1
    for call in (host.play_computer(), host.find_match(), invitation.start()):
        with refused("MAINTENANCE", "FAILED_PRECONDITION"):
            await call
    assert (await host.activity()).notice == "Back at noon."
    await play_out(table)
    await eventually(lambda: services.redis.keys(pattern_of("archive")))

    await admin.set_maintenance(False)
    await invitation.start()
    await (just_over := await invitation.table()).resign()
    await host.play_computer()
    exported = {record["table_id"]: record async for record in admin.export_records()}
    assert exported == {
        table.id: await player.get_record(table.id),
        just_over.id: await host.get_record(just_over.id),
    }


async def test_a_load_tests_accounts_keep_to_themselves(deploy, guests):
    services = await deploy()
    real, *testers = await guests(services, 3)
    for tester in testers:
        await tester.sign_in_for_load_test()
    waits = []
    searching = asyncio.create_task(real.find_match(rated=True, on_waiting=waits.append))
    await eventually(lambda: waits)
    table, _ = await asyncio.gather(*(tester.find_match(rated=True) for tester in testers))
    activity = await real.activity()
    assert (activity.players_waiting, activity.players_playing, activity.live_tables) == (1, 0, 0)
    assert [each async for each in real.public_tables()] == []
    with refused("INVITATION_NOT_FOUND"):
        await testers[0].join_invitation((await real.invite()).code)
    with refused("WRONG_KIND_OF_ACCOUNT"):
        await testers[0].register("Tester", PASSWORD)

    await view_where(table, lambda view: view.hand_number)
    await table.resign()

    async def is_counted():
        return not await testers[0].live_tables()

    await eventually(is_counted)
    assert await played(testers[0]) == 0
    assert not (await real.leaderboard()).total
    searching.cancel()


async def test_a_full_replica_refuses_new_tables_and_plays_on(deploy, guests):
    (client,) = await guests(await deploy(max_tables=1), 1)
    table = await client.play_computer(target=7)
    with refused("SERVICE_FULL", "RESOURCE_EXHAUSTED"):
        await client.play_computer()
    assert len(await client.live_tables()) == 1
    await play_out(table)
    assert table.view.HasField("match_result")
