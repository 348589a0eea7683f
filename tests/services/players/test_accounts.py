"""Names, passwords, sign-ins, bots and their limits."""

import asyncio

import pytest

from bura.v1 import account_pb2 as api
from bura.v1 import matchmaker_pb2, table_pb2
from bura.v1.account_pb2_grpc import AccountServiceStub
from bura.v1.matchmaker_pb2_grpc import MatchmakerServiceStub
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_client import BuraError
from bura_serving.auth.tokens import Role
from bura_table.storage.keys import revoked_key
from tests.support.accounts import PASSWORD, token_for, unique_name
from tests.support.deployment import SECRET
from tests.support.playing import bearer, play_out, played, refused, resigned_match, view_where
from tests.support.stored_keys import on_key
from tests.support.waiting import eventually


@pytest.mark.database
async def test_a_guest_takes_a_name_and_loses_nothing(services, guests):
    guest, other, new_device = await guests(services, 3)
    await resigned_match([other, guest], rated=True)
    live, before = await guest.play_computer(), await guest.profile()
    name = unique_name("ნინო")

    account = await guest.register(name, PASSWORD)
    assert (account.id, account.kind) == (before.account.id, api.ACCOUNT_KIND_REGISTERED)
    assert await guest.register(name, PASSWORD) == account
    assert await new_device.sign_in(f" {name.upper()} ", PASSWORD) == account
    assert (await new_device.profile()).standings == before.standings
    assert [seating.table_id for seating in await new_device.live_tables()] == [live.id]
    assert len([match async for match in new_device.history()]) == 1
    assert (await other.profile(name=name)).account == account


async def test_of_two_who_want_a_name_one_gets_it(services, guests):
    clients, name = await guests(services, 2), unique_name("Ana")
    asked = [
        c.register(n, PASSWORD) for c, n in zip(clients, [name, f"A N_A{name[3:]}"], strict=True)
    ]
    outcomes = await asyncio.gather(*asked, return_exceptions=True)
    (loser,) = [n for n, outcome in enumerate(outcomes) if isinstance(outcome, BuraError)]
    assert outcomes[loser].reason == "NAME_TAKEN"
    assert (await clients[loser].profile()).account.kind == api.ACCOUNT_KIND_GUEST


@pytest.mark.parametrize(
    ("name", "password", "reason"),
    [
        ("x", PASSWORD, "INVALID_NAME"),
        ("<b>bold</b>", PASSWORD, "INVALID_NAME"),
        ("C0mputer", PASSWORD, "NAME_TAKEN"),
        ("Short password", "1234567", "INVALID_PASSWORD"),
        ("Long password", "x" * 257, "INVALID_PASSWORD"),
    ],
)
async def test_a_bad_registration_changes_nothing(services, guests, name, password, reason):
    (client,) = await guests(services, 1)
    with refused(reason):
        await client.register(name, password)
    assert (await client.profile()).account == client.credentials.account
    with refused("ACCOUNT_NOT_FOUND", "NOT_FOUND"):
        await client.profile(name=name)


@pytest.mark.database
async def test_signing_out_ends_that_device_and_no_other(services, guests, stub):
    phone, laptop = await guests(services, 2)
    await phone.register(name := unique_name(), PASSWORD)
    await laptop.sign_in(name, PASSWORD)
    table, phones = await laptop.play_computer(target=7), phone.credentials
    watch = table_pb2.WatchTableRequest(subscription={"table_id": table.id})
    stream = stub(TableServiceStub, services.tables[0]).WatchTable(watch, metadata=bearer(phone))
    await stream.read()

    await phone.sign_out()
    with refused("TOKEN_EXPIRED"):
        while await stream.read():
            pass
    with refused("REFRESH_TOKEN_INVALID", "UNAUTHENTICATED"):
        await phone.sign_in_with_token(phones.refresh_token)
    await play_out(table)
    assert table.view.HasField("match_result")


@pytest.mark.database
async def test_a_new_password_ends_the_other_sign_ins(services, guests):
    client, other = await guests(services, 2)
    await client.register(name := unique_name(), PASSWORD)
    await other.sign_in(name, PASSWORD)
    with refused("WRONG_PASSWORD", "UNAUTHENTICATED"):
        await client.change_password("not this one", "a new password")
    for _ in range(2):
        await client.change_password(PASSWORD, "a new password")
    with refused("REFRESH_TOKEN_INVALID"):
        await other.sign_in_with_token(other.credentials.refresh_token)
    with refused("WRONG_PASSWORD"):
        await other.sign_in(name, PASSWORD)
    assert await other.sign_in(name, "a new password") == (await client.profile()).account


async def test_the_real_password_as_the_new_one_does_not_excuse_a_wrong_one(services, guests):
    client, other = await guests(services, 2)
    await client.register(name := unique_name(), PASSWORD)
    with refused("WRONG_PASSWORD"):
        await client.change_password("not this one", PASSWORD)
    await client.change_password(PASSWORD, "a new password")
    await other.sign_in(name, "a new password")
    with refused("WRONG_PASSWORD"):
        await client.change_password("not this one", "a new password")
    await other.sign_in_with_token(other.credentials.refresh_token)


@pytest.mark.database
async def test_deletion_leaves_nothing_and_frees_the_name(deploy, guests):
    services = await deploy()
    client, other = await guests(services, 2)
    account = await client.register("ლევანი", PASSWORD)
    table = await resigned_match([other, client], rated=True)
    with refused("WRONG_PASSWORD"):
        await client.delete_account("not this one")
    await client.delete_account(PASSWORD)

    left = await eventually(lambda: services.redis.keys(f"*{account.id}*"))
    assert left == [revoked_key(account.id)]  # It refuses the account's tokens until they lapse.
    assert await on_key(services.redis, "TTL", left[0]) > 0
    with refused("ACCOUNT_NOT_FOUND"):
        await other.profile(account_id=account.id)
    assert (await other.leaderboard("five-card")).total == 1
    assert await other.get_record(table.id)
    assert (await other.register("ლევანი", PASSWORD)).id != account.id


async def test_a_bot_is_marked_and_its_keys_can_be_revoked(services, guests):
    owner, bot, person = await guests(services, 3)
    await owner.register(unique_name("Bot"), PASSWORD, bot=True)
    made = await owner.create_bot_key("server")
    await bot.sign_in_with_token(made.secret)
    await owner.sign_out(everywhere=True)
    await owner.sign_in(bot.credentials.account.name, PASSWORD)
    assert await owner.bot_keys() == [made.key]
    table = await bot.play_computer()
    assert table.info.players[0].kind == api.ACCOUNT_KIND_BOT
    for client in (bot, person):
        with refused("WRONG_KIND_OF_ACCOUNT", "FAILED_PRECONDITION"):
            await client.create_bot_key()

    await owner.revoke_bot_key(made.key.id)
    with refused("REFRESH_TOKEN_INVALID"):
        await view_where(table, lambda view: False)


async def test_the_secret_is_rotated_and_nobody_is_signed_out(deploy, guests, stub):
    services = await deploy()
    (client,) = await guests(services, 1)
    table, old_token = await client.play_computer(target=7), bearer(client)
    matchmaker = stub(MatchmakerServiceStub, services.matchmakers[0])

    async def restart_with(**settings):
        for process in services.processes:
            process.kill()
            process.settings |= settings
        await asyncio.gather(*(process.start() for process in services.processes))

    def list_tables():
        request = matchmaker_pb2.ListLiveTablesRequest()
        return matchmaker.ListLiveTables(request, metadata=old_token, wait_for_ready=True)

    await restart_with(secret="the second secret of the test", other_secret=SECRET)
    assert (await list_tables()).seatings
    await restart_with(other_secret="")
    with refused("TOKEN_INVALID"):
        await list_tables()
    await play_out(table)
    assert table.view.HasField("match_result")


@pytest.mark.database
async def test_an_idle_guest_expires_with_its_standings_and_a_name_does_not(deploy, guests):
    services = await deploy(guest_days=6 / 86_400)
    guest, named = await guests(services, 2)
    await named.register("Stays", PASSWORD)
    await resigned_match([named, guest], rated=True)

    async def has_gone():
        return (await named.leaderboard("five-card")).total == 1

    await eventually(has_gone)
    with refused("REFRESH_TOKEN_INVALID"):
        await guest.sign_in_with_token(guest.credentials.refresh_token)
    await guest.sign_in("Stays", PASSWORD)
    assert await played(guest) == 1


async def test_sign_ups_are_limited_by_an_address_that_only_a_trusted_proxy_can_give(deploy, stub):
    services = await deploy(players=2, sign_ups_per_hour=3)
    believing, doubting = services.players
    believing.kill()
    believing.settings["trusted_proxies"] = "127.0.0.0/8"
    await believing.start()

    def sign_up(process, forwarded, *metadata, load_test=False):
        return stub(AccountServiceStub, process).SignInAsGuest(
            api.SignInAsGuestRequest(load_test=load_test),
            metadata=(("x-forwarded-for", forwarded), *metadata),
        )

    for number in range(3):
        await sign_up(believing, f"198.51.100.{number}, 192.0.2.1")
        await sign_up(doubting, f"198.51.100.{number}")
    for process, forwarded in ((believing, "192.0.2.1"), (doubting, "198.51.100.9")):
        with refused("TOO_MANY_SIGN_UPS", "RESOURCE_EXHAUSTED"):
            await sign_up(process, forwarded)
    assert await sign_up(believing, "192.0.2.2")

    credential = bearer(token_for(Role.LOAD_TESTER))
    assert await sign_up(doubting, "", *credential, load_test=True)
    with refused("TOO_MANY_SIGN_UPS"):
        await sign_up(doubting, "", *credential)


async def test_500_players_behind_one_address_all_join(deploy, stub):
    accounts = stub(AccountServiceStub, (await deploy()).players[0])
    joined = await asyncio.gather(
        *(accounts.SignInAsGuest(api.SignInAsGuestRequest()) for _ in range(500))
    )
    assert len({each.credentials.account.id for each in joined}) == 500


async def test_wrong_passwords_are_limited_and_hold_up_nobody_else(services, guests):
    victim, neighbour, guesser = await guests(services, 3)
    names = [(await c.register(unique_name(), PASSWORD)).name for c in (victim, neighbour)]
    for _ in range(15):
        await guesser.sign_in(names[1], PASSWORD)
        with refused("WRONG_PASSWORD"):
            await guesser.sign_in(names[0], "a wrong guess")
    with refused("TOO_MANY_ATTEMPTS", "RESOURCE_EXHAUSTED"):
        await guesser.sign_in(names[0], PASSWORD)
    assert await guesser.sign_in(names[1], PASSWORD)
