"""Each release is run, stopped in the middle of things, and migrated."""

import asyncio
import re
import shlex
import time
from datetime import UTC, datetime, timedelta

import pytest

import bura_client
from bura.v1 import tournament_pb2
from bura.v1.account_pb2 import RegisterRequest
from bura.v1.account_pb2_grpc import AccountServiceStub
from bura.v1.matchmaker_pb2 import ListLiveTablesRequest
from bura.v1.matchmaker_pb2_grpc import MatchmakerServiceStub
from bura_cli.hosting.children import free_port
from bura_cli.hosting.private_redis import find_redis_server
from bura_cli.migration import old_keys
from bura_rules.replay import replay
from bura_serving.auth.tokens import Role
from bura_serving.calls.text import ERASED_NAME
from bura_table.storage.keys import pattern_of, table_keys
from tests.cli.output import one_line
from tests.compatibility.releases import admin, as_it_was_left, released, sql, succeeds
from tests.support.accounts import PASSWORD, token_for
from tests.support.deployment import deployed
from tests.support.playing import (
    bearer,
    play_out,
    played,
    refused,
    resigned_match,
    seat_together,
    view_where,
)
from tests.support.processes import BURA, Process, bura
from tests.support.source_trees import release
from tests.support.stored_keys import contents_of
from tests.support.waiting import eventually
from tests.support.watching import id_of

pytestmark = pytest.mark.extended

LOOK_ALIKES = ["Tamar", "Tamar\u17b4", "Tarnar"]
DAY_MS = 86_400_000


@pytest.fixture
def again(exits):
    """The same accounts, on other services."""

    async def sign_in(deployment, *tokens):
        clients = [await exits.enter_async_context(deployment.connect()) for _ in tokens]
        for client, token in zip(clients, tokens, strict=True):
            await client.sign_in_with_token(token)
        return clients

    return sign_in


def tokens_of(clients):
    return [client.credentials.refresh_token for client in clients]


async def readings(client):
    history = [each async for each in client.history(page_size=2)]
    ratings = [(each.played, each.won, each.rating, each.rank) for each in await client.standings()]
    return history, [await client.get_record(each.table.id) for each in history], ratings


async def test_0_1_0_keeps_its_names_matches_and_their_life_from_a_full_redis(
    redis, guests, stub, again, tmp_path
):
    url = f"sqlite:///{tmp_path}/bura.sqlite"
    async with released("0.1.0", tmp_path, redis, retry_window=0.1, record_days=200) as old:
        accounts, register = [], stub(AccountServiceStub, old.matchmakers[0]).Register
        for owner, name in zip(await guests(old, len(LOOK_ALIKES)), LOOK_ALIKES, strict=True):
            request = RegisterRequest(name=name, password=PASSWORD)
            accounts.append((await register(request, metadata=bearer(owner))).credentials.account)
        clients = await guests(old, 2)
        ids = [(await resigned_match(clients, rated=number > 0)).id for number in range(4)]

        async def are_packed():
            return len(await redis.keys(pattern_of("archive"))) == len(ids)

        await eventually(are_packed)
        history, records, ratings = await readings(clients[0])
        code = (await clients[0].invite("three-card")).code
        old.tables[0].kill()  # An idle matchmaker alone is hardest to notice.
        assert "still using this Redis" in one_line(await admin(redis, url, "migrate"))
        await clients[0].sign_in_with_token(tokens_of(clients)[0])

    do = redis.nodes[0].do
    await do("DEL", table_keys(ids[-1]).archive, *await redis.keys("*:applied:*"))
    await do("CONFIG", "SET", "maxmemory", 1)
    await succeeds(admin(redis, url, "migrate"))
    await do("CONFIG", "SET", "maxmemory", 0)
    assert not list(filter(old_keys.OBSOLETE.match, await redis.keys()))
    with pytest.raises(AssertionError, match="format 2"):
        await old.matchmakers[0].start()

    # By this retention, each match would be deleted at once.
    async with deployed(tmp_path, redis, coaches=0, record_days=1e-6) as new:
        first, second = await again(new, *tokens_of(clients))
        assert [each async for each in first.history()] == history
        assert history[0].rating_changes
        assert [await first.get_record(each) for each in ids[:-1]] == records[:0:-1]
        with refused("TABLE_NOT_FOUND"):
            await first.get_record(ids[-1])
        assert [(s.played, s.won, s.rating, s.rank) for s in await first.standings()] == ratings
        await second.join_invitation(code)
        for account in accounts:
            with refused("NAME_TAKEN"):
                await second.register("Tamar\u17b5", PASSWORD)
            assert await first.sign_in(account.name, PASSWORD) == account
            await first.delete_account(PASSWORD)
        await second.register("Tamar\u17b5", PASSWORD)
    kept = await sql(url, "SELECT min(keep_until_ms), max(record_days) FROM matches, store")
    assert kept[0][0] > time.time() * 1000 + 199 * DAY_MS
    assert kept[0][1] == 90


@pytest.mark.database
@pytest.mark.parametrize("has_archive", [True, False], ids=["archive", "no-archive"])
async def test_0_2_0_goes_on_from_where_it_was_killed(
    has_archive, redis, databases, stub, guests, operator, again, tmp_path
):
    url = await databases.new_database()
    async with released("0.2.0", tmp_path, redis, url if has_archive else None) as old:
        clients = await guests(old, 9)
        nino, dato, gio, ana, bot, banned, erased, backend, user = clients
        host = await operator(old)
        await nino.register("Nino", PASSWORD)
        await bot.register("Robot", PASSWORD, bot=True)
        key = (await bot.create_bot_key("laptop")).secret
        vouched = await backend.credentials_for_user(token_for(Role.BACKEND), "7", "Vouched")
        await nino.follow(id_of(dato))
        await nino.block(id_of(user))
        await erased.register("Tsitsino", PASSWORD)
        with_erased = await resigned_match([dato, erased])

        short = (await nino.create_tournament("Short", length=10, target=3)).code
        running = (await nino.create_tournament("Running", length=3600, target=3)).code
        seats = [each.tournament_tables(running) for each in (gio, ana)]
        first_round = await asyncio.gather(*map(anext, seats))
        await view_where(first_round[0], lambda view: view.hand_number)
        await first_round[0].resign()
        cup_table, _ = await asyncio.gather(*map(anext, seats))
        await view_where(cup_table, lambda view: view.hand_number)
        for each in seats:
            await each.aclose()
        tomorrow = datetime.now(UTC) + timedelta(days=1)
        cancelled = (await nino.create_tournament("Off", length=600, starts_at=tomorrow)).code
        await nino.cancel_tournament(cancelled)
        planned = (await nino.create_tournament("Later", length=600, starts_at=tomorrow)).code
        weekly = await host.tournaments.schedule(
            "Weekly", length=600, starts_at=tomorrow, every=7 * 86_400
        )
        await redis.nodes[0].do("HSET", old_keys.pairing("strikes"), id_of(user), 3)

        await resigned_match([nino, dato], rated=True)
        unrated = await seat_together([nino, dato], "three-card", rated=True)
        house = await seat_together([nino, bot], "three-card", target=3, house={"crawford": True})
        await house[0].mute(house[1].seat)
        await house[1].say("გამარჯობა")
        await house[0].report(house[1].seat, "for an operator")
        code = (await dato.invite("five-card", house={"crawford": True})).code
        banned_token = banned.credentials.access_token
        await host.set_ban(id_of(banned), True, "spam")
        before = await readings(nino)
        assert "still using this Redis" in one_line(await admin(redis, url, "migrate"))

        # The archive, if there is one, gets this match. The ratings do not.
        old.matchmakers[0].kill()
        await unrated[0].resign()
        await redis.nodes[0].do("ZADD", old_keys.ERASED, 0, id_of(erased))
        if has_archive:

            async def is_archived():
                return unrated[0].id in {
                    row[0] for row in await sql(url, "SELECT table_id FROM matches")
                }

            await eventually(is_archived)

    if has_archive:
        empty = await databases.new_database()
        assert "in an archive" in one_line(await admin(redis, empty, "migrate"))
    assert "WARNING" not in await succeeds(admin(redis, url, "migrate", "--backup", tmp_path))
    assert not list(filter(old_keys.OBSOLETE.match, await redis.keys()))
    assert not await redis.keys("*house-*")
    (strikes,) = await redis.nodes[0].do("HVALS", old_keys.pairing("strikes"))
    assert strikes == b'{"count":3}'
    days = None if has_archive else 90
    assert await sql(url, "SELECT state, record_days FROM store") == [("paired", days)]
    assert await sql(url, "SELECT password FROM accounts WHERE name = 'Vouched'") == [("",)]

    async with deployed(tmp_path, redis, coaches=0, database_url=url) as new:
        nino, dato, gio, ana = await again(new, *tokens_of(clients[:4]))
        bot, user = await again(new, key, vouched.refresh_token)
        host = await operator(new)
        again_vouched = await user.credentials_for_user(token_for(Role.BACKEND), "7")
        assert again_vouched.account == vouched.account
        await nino.sign_in("Nino", PASSWORD)
        assert {each.account.id async for each in nino.contacts()} == {
            id_of(dato),
            id_of(clients[-1]),
        }

        async def is_freed():
            return [each.table_id for each in await nino.live_tables()] == [house[0].id]

        await eventually(is_freed)
        history, records, ratings = await readings(nino)
        assert (history[1:], records[1:]) == before[:2]
        assert history[0].table.id == unrated[0].id
        lost = history[0].rating_changes[unrated[0].seat]
        assert lost < 0
        assert ratings[0][:3] == (1, 0, 1500 + lost)
        assert ratings[1] == before[2][1]

        async def use_the_old_token():
            ask = stub(MatchmakerServiceStub, new.matchmakers[0]).ListLiveTables
            await ask(ListLiveTablesRequest(), metadata=bearer(banned_token))

        with refused("ACCOUNT_BANNED"):
            await again(new, tokens_of([banned])[0])
        with refused("ACCOUNT_BANNED"):
            await eventually(use_the_old_token, 10)
        assert [each.note async for each in host.reports()] == ["for an operator"]
        assert "ban" in [each.action async for each in host.audit_log()]

        async def has_left():
            return not await host.is_erasing(id_of(erased))

        await eventually(has_left)
        names = {each["name"] for each in (await dato.get_record(with_erased.id))["players"]}
        assert names == {"Player 1", ERASED_NAME}

        assert (await host.inspect_table(house[0].id)).chat[0].text == "გამარჯობა"
        assert await redis.keys(table_keys(house[0].id).mutes)
        tables = [await each.join(house[0].id) for each in (nino, bot)]
        await asyncio.gather(*map(play_out, tables))
        assert replay(await nino.get_record(house[0].id)).match.rules.house.crawford
        with refused("SEATED_ELSEWHERE"):  # Her match in the tournament still holds her.
            await ana.join_invitation(code)
        assert (await bot.join_invitation(code)).code == code

        await gio.pause_entry(running)
        await (await gio.join(cup_table.id)).resign()

        async def is_scored():
            return [each.score for each in await nino.tournament_standings(running)] == [4, 0]

        await eventually(is_scored)
        assert running in [each.code async for each in nino.tournaments("running", own=True)]
        assert (await nino.tournament(running)).tournament.match_count == 2
        assert (await nino.join_tournament(running)).place == 3
        await host.tournaments.cancel(weekly.id)

        async def next_dates():
            upcoming = [each async for each in host.tournaments.list("upcoming")]
            return [each.options.starts_at for each in upcoming if each.series.id == weekly.id]

        (start,) = await eventually(next_dates)
        assert start.seconds == weekly.options.starts_at.seconds + 7 * 86_400

        async def has_finished():
            state = (await nino.tournament(short)).tournament.state
            return state == tournament_pb2.TOURNAMENT_STATE_FINISHED

        await eventually(has_finished)
        state = (await nino.tournament(cancelled)).tournament.state
        assert state == tournament_pb2.TOURNAMENT_STATE_CANCELLED
        assert planned in [each.code async for each in nino.tournaments(own=True)]
        assert await played(dato) == 3
    assert b"Tsitsino" not in b"".join((await contents_of(redis)).values())


async def test_bura_up_migrates_its_own_redis_and_leaves_a_way_back(exits, tmp_path):
    port, data, earlier = free_port(), tmp_path / "data", release("0.2.0")

    async def up(program, folder):
        command = [*program, "up", "--port", port, "--data", folder]
        process = Process(command, tmp_path / "log", port, redis_server=find_redis_server())
        exits.callback(process.kill)
        return await process.start()

    old = await up(earlier.bura, data)
    nino, dato = [await exits.enter_async_context(bura_client.connect(old.address)) for _ in "12"]
    await nino.register("Nino", PASSWORD)
    await dato.sign_in_as_guest("Dato")
    await resigned_match([nino, dato], rated=True)
    before = await readings(nino)
    await old.stop()

    assert "accounts: 2" in bura("admin", "migrate", "--check", "--data", data).stdout
    new = await up([BURA], data)
    assert await readings(nino) == before
    copy = re.search(r"bura admin restore (\S+) --replace", new.output)[1]
    assert [path.name for path in data.glob("*.sqlite")] == ["players.sqlite"]
    assert (data / copy).stat().st_mode & 0o077 == 0
    await new.stop()
    assert "nothing to migrate" in bura("admin", "migrate", "--data", data).stdout
    with pytest.raises(AssertionError, match="format 2"):
        await up(earlier.bura, data)

    await up(earlier.bura, back := tmp_path / "back")
    await earlier.output_of("-m", "bura_cli", "admin", "restore", copy, "--replace", data=back)
    await nino.sign_in("Nino", PASSWORD)
    assert await readings(nino) == before


async def test_bura_up_on_a_shared_redis_gives_the_command_and_is_backed_up_only_by_its_url(
    redis, exits, tmp_path
):
    await as_it_was_left("0.1.0", redis, None)
    port, data = free_port(), tmp_path / "my data"
    flags = ["--data", data, "--redis", redis.url, "--record-days", 36_500]
    flags += ["--redis-wait-replicas", 0]
    said = one_line(bura("up", "--port", 0, *flags))
    command = shlex.split(said.partition("that you gave: bura ")[2])
    assert command[6:-2] == list(map(str, flags[4:]))
    filled = {"REDIS_URL": redis.url, "before-upgrade.gz": tmp_path / "before-upgrade.gz"}
    assert "is migrated" in bura(*(filled.get(word, word) for word in command)).stdout
    assert (data / "players.sqlite").stat().st_mode & 0o077 == 0

    up = Process([BURA, "up", "--port", port, *flags], tmp_path / "log", port)
    exits.callback(up.kill)
    await up.start()
    client = await exits.enter_async_context(bura_client.connect(up.address))
    await client.sign_in("Stored Player", PASSWORD)

    def back_up(url):
        return bura("admin", "backup", tmp_path / "new.gz", data=data, redis_url=url)

    assert "may be another deployment" in one_line(back_up("redis://127.0.0.1:1"))
    assert not (tmp_path / "new.gz").exists()
    assert "Saved 4 accounts and 1 match" in back_up(redis.url).stdout
