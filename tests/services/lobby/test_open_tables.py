"""The lobby's list, and who may meet whom."""

import asyncio

import pytest

from bura.v1 import lobby_pb2 as lobby
from tests.support.playing import refused, resigned_match, seat_together, update_where
from tests.support.waiting import eventually
from tests.support.watching import as_bot, id_of

pytestmark = pytest.mark.extended


def on(clock, tables):
    return [each for each in tables if each.options.clock.turn_ms == clock[0] * 1000]


@pytest.mark.redis_layout
async def test_a_waiting_player_is_listed_live_and_joined_whatever_the_ratings(
    site, guests, watch, search, clock
):
    waiter, joiner, late = await guests(site, 3)
    await resigned_match([waiter, joiner], rated=True)
    listed = await watch(joiner.watch_open_tables())
    waiting, _ = await search(waiter, "five-card", clock=clock, target=7)
    (table,) = await listed.until(lambda tables: on(clock, tables))
    (seat,) = table.players
    assert (seat.player.name, seat.provisional, table.options.rules.target) == ("Player 0", True, 7)
    assert seat.player.rating < 1400

    assert (await joiner.join_open_table(table)).id == (await waiting).id
    await listed.until(lambda tables: not on(clock, tables))
    with refused("OPPONENT_GONE", "FAILED_PRECONDITION"):
        await late.join_open_table(table)


@pytest.mark.redis_layout
async def test_a_host_lists_one_invitation_and_only_while_online(site, guests, watch, clock):
    host, stranger = await guests(site, 2)
    listed, account = await watch(stranger.watch_open_tables()), await watch(host.watch_account())

    async def shows(*invitations):
        codes = [each.code for each in invitations]
        await listed.until(lambda tables: [each.code for each in on(clock, tables)] == codes)

    unlisted, first = await host.invite(clock=clock), await host.invite(clock=clock, listed=True)
    await shows(first)
    with refused("NOT_THE_HOST"):
        await stranger.invitation(first.info).set_listed(False)
    await unlisted.set_listed()
    await shows(unlisted)
    await account.close()
    await shows()
    await watch(host.watch_account(away=True))
    await shows(unlisted)
    joining = stranger.join_open_table(on(clock, listed.latest)[0])
    assert [each.seat for each in await asyncio.gather(unlisted.table(), joining)] == [0, 1]
    await shows()


async def test_the_rated_queue_names_nobody_and_blocks_do_not_steer_it(site, guests, search, clock):
    blocker, blocked = await guests(site, 2)
    await blocker.block(id_of(blocked))
    waiting, _ = await search(blocked, clock=clock, rated=True)

    async def listed():
        return on(clock, await blocker.open_tables())

    (table,) = await eventually(listed)
    assert table.options.rated
    assert id_of(blocked) not in str(table)
    assert not table.players
    table.players.add().player.account_id = id_of(blocked)
    with refused("INVALID_TERMS"):
        await blocker.join_open_table(table)
    del table.players[:]

    own, theirs = await blocker.join_open_table(table), await waiting
    await theirs.say("rude")
    await own.say("hello")
    assert (await update_where(own, lambda update: update.HasField("chat"))).chat.text == "hello"
    seen = await update_where(theirs, lambda update: update.HasField("presence"))
    assert not any(seat.muted for seat in seen.presence.seats)


async def test_a_block_parts_two_players_either_way(site, guests, watch, search, clock):
    blocker, blocked, other = await guests(site, 3)
    lists = [await watch(each.watch_open_tables()) for each in (blocked, other)]
    pending = await blocked.challenge(id_of(blocker))
    await blocker.block(id_of(blocked))
    with refused("INVITATION_CLOSED"):
        await pending.table()
    for one, two in ((blocker, blocked), (blocked, blocker)):
        with refused("PLAYER_BLOCKED", "PERMISSION_DENIED"):
            await one.challenge(id_of(two))
        with refused("PLAYER_BLOCKED"):
            await one.join_invitation((await two.invite()).code)

    waiting = [(await search(each, clock=clock))[0] for each in (blocker, blocked)]
    await lists[1].until(lambda tables: len(on(clock, tables)) == 2)
    (own,) = await lists[0].until(lambda tables: on(clock, tables))
    assert own.players[0].player.account_id == id_of(blocked)
    await blocker.remove_contact(id_of(blocked))
    assert len({table.id for table in await asyncio.gather(*waiting)}) == 1


async def test_a_block_keeps_two_from_one_table_of_four(site, guests, search, clock):
    *waiting, last = await guests(site, 5)
    await waiting[0].block(id_of(waiting[1]))
    for client in waiting:
        await search(client, "two-vs-two", clock=clock)
    seated = {p.account_id for p in (await last.find_match("two-vs-two", clock=clock)).info.players}
    assert len(seated & set(map(id_of, waiting[:2]))) == 1


async def test_a_block_in_mid_match_mutes_at_once(site, guests):
    clients = await guests(site, 2)
    own, theirs = await seat_together(clients)
    await clients[0].block(id_of(clients[1]))
    await update_where(own, lambda u: u.presence.seats and u.presence.seats[theirs.seat].muted)


async def test_people_meet_bots_only_if_they_agree(site, guests, search, clock):
    shy, bot, willing = await guests(site, 3)
    await search(shy, clock=clock)
    waiting, _ = await search(await as_bot(bot), clock=clock)

    async def listed_with_the_bot():
        """Judged on one read, since the next may reach a replica whose list is older."""
        ids = [each.players[0].player.account_id for each in on(clock, await bot.open_tables())]
        return id_of(bot) in ids and ids

    assert await eventually(listed_with_the_bot) == [id_of(bot)]
    await willing.block(id_of(shy))
    assert (await willing.find_match(clock=clock, avoid_bots=False)).id == (await waiting).id


@pytest.mark.redis_layout
async def test_those_followed_show_as_online_unless_they_block(site, guests, watch):
    fan, idol, other, pest = await guests(site, 4)
    for client in (other, idol):
        assert (await fan.follow(id_of(client))).relation == lobby.RELATION_FOLLOW
    await fan.block(id_of(pest))
    account = await watch(idol.watch_account(away=True))

    async def contacts_are(*expected):
        found = [(c.account.id, c.online) async for c in fan.contacts(page_size=2)]
        return sorted(found[:-1], key=lambda each: not each[1]) == found[:-1] and set(found) == {
            (id_of(client), is_online) for client, is_online in expected
        }

    await eventually(lambda: contacts_are((idol, True), (other, False), (pest, False)))
    await idol.block(id_of(fan))
    assert not (await fan.contact(id_of(idol))).online
    await account.close()
    await idol.delete_account()
    assert await contacts_are((other, False), (pest, False))
    assert [each["relation"] for each in (await fan.download_data())["contacts"]] == [
        "RELATION_FOLLOW",
        "RELATION_BLOCK",
    ]


async def test_live_tables_are_filtered_across_pages(site, guests):
    clients = await guests(site, 2)
    pairs = [await guests(site, 2) for _ in range(3)]
    rated = [(await seat_together(pair, "three-card", rated=True))[0].id for pair in pairs]
    alone = [(await clients[0].play_computer(public=True)).id for _ in range(3)]
    casual = [(await seat_together(clients, "five-card"))[0].id]

    async def listed(**filters):
        ids = [each.table.id async for each in clients[0].public_tables(page_size=2, **filters)]
        return [each for each in reversed(ids) if each in rated + alone + casual]

    assert await listed() == rated + alone + casual
    assert await listed(variant="three-card", without_computer=True) == rated
    assert await listed(rated=False) == alone + casual
