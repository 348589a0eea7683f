"""Whatever a caller leaves unset is the safe thing. These use the Python client's defaults."""

import asyncio

import pytest

from bura.v1 import game_pb2 as game
from bura.v1 import invitation_pb2 as api
from bura_client import BuraError
from tests.support.lobby import cut_off_results
from tests.support.playing import leader_first, refused, resigned_match, seat_together, view_where
from tests.support.waiting import eventually
from tests.support.watching import as_bot, id_of

pytestmark = pytest.mark.extended


async def dealt(*invitations):
    tables = await asyncio.gather(*(each.table() for each in invitations))
    for table in tables:
        await view_where(table, lambda view: view.hand_number)
    return tables


async def invited(host, friend, **options):
    invitation = await host.invite("five-card", **options)
    return await dealt(invitation, await friend.join_invitation(invitation.code))


async def listed_for(client, clock):
    """Waits for a list that has a table with this clock."""

    async def listed():
        tables = await client.open_tables()
        return [each for each in tables if each.options.clock.turn_ms == clock[0] * 1000]

    return await eventually(listed)


@pytest.mark.parametrize("terms", [{"rated": True}, {"clock": (60, 0)}], ids=str)
@pytest.mark.parametrize(
    "wish", [{}, {"rated": True}, {"rated": True, "end_when_rated": False}], ids=str
)
async def test_a_table_that_holds_a_person_ends_their_search(
    site, guests, search, clock, wish, terms
):
    player, rival = await guests(site, 2)
    waiting, _ = await search(player, clock=clock, **wish)
    await invited(player, rival, **terms)
    with refused("SEATED_ELSEWHERE"):
        await asyncio.wait_for(waiting, 10)


async def test_a_casual_search_may_ask_to_wait_for_the_matchs_end(site, guests, search, clock):
    player, rival, other = await guests(site, 3)
    waiting, _ = await search(player, clock=clock, end_when_rated=False)
    table, _ = await invited(player, rival, rated=True)
    theirs, progress = await search(other, clock=clock)
    assert progress[0].players_waiting == 1
    await table.resign()
    assert (await theirs).id == (await waiting).id


async def test_only_people_with_a_clock_or_a_rating_at_stake_hold_each_other(site, guests):
    player, friend, rival, bot = await guests(site, 4)
    await as_bot(bot)
    await invited(player, friend)
    await invited(player, bot, clock=(60, 0))
    await player.play_computer(clock=(60, 0))
    await invited(player, rival, clock=(60, 0))
    for guest, terms in (friend, {}), (bot, {"rated": True}):
        with refused("SEATED_ELSEWHERE") as caught:
            await invited(guest, player, **terms)
        assert str(caught.value).startswith("Player 0 is in a clocked match")
    await invited(player, bot, clock=(60, 0))
    await player.play_computer()


@pytest.mark.parametrize("choice", [None, False])
async def test_no_route_seats_a_person_at_a_second_rated_table(site, guests, search, clock, choice):
    player, rival, other = await guests(site, 3)
    last = await resigned_match([player, other], rated=True)
    (first, _), presence = await invited(player, rival, rated=True), {"needs_presence": choice}
    await search(other, clock=clock, rated=True)

    async def queues():
        await asyncio.wait_for(
            player.find_match(clock=clock, rated=True, end_when_rated=choice), 10
        )

    async def hosts():
        await other.join_invitation((await player.invite(rated=True, **presence)).code)

    async def joins_a_listed_table():
        listed = await other.invite(rated=True, listed=True, **presence)
        await player.join_invitation(listed.code, **presence)

    async def challenges():
        await other.join_invitation((await player.challenge(id_of(other), rated=True)).code)

    async def accepts():
        challenge = await other.challenge(id_of(player), rated=True)
        await player.join_invitation(challenge.code, **presence)

    async def plays_again():
        await other.rematch(last.id)
        await player.rematch(last.id, **presence)

    for route in (queues, hosts, joins_a_listed_table, challenges, accepts, plays_again):
        with refused("SEATED_ELSEWHERE") as caught:
            await route()
        assert str(caught.value).startswith("Player 0 is in a rated match")
    assert [each.table_id for each in await player.live_tables()] == [first.id]


async def test_of_rated_invitations_joined_together_one_starts(site, guests):
    player, *rivals = await guests(site, 5)
    offers = [await player.invite(rated=True, needs_presence=False) for _ in rivals]
    joining = (rival.join_invitation(each.code) for rival, each in zip(rivals, offers, strict=True))
    outcomes = await asyncio.gather(*joining, return_exceptions=True)
    reasons = [each.reason for each in outcomes if isinstance(each, BuraError)]
    assert reasons == ["SEATED_ELSEWHERE"] * 3
    assert len(await player.live_tables()) == 1


@pytest.mark.redis_layout
async def test_a_match_whose_result_is_late_does_not_bar_the_next(deploy, guests):
    """The tables look for the matchmaker where there is none, so no result ever arrives."""
    site = await deploy()
    await cut_off_results(site)
    players = await guests(site, 2)
    first, _ = await invited(*players, rated=True)
    await first.resign()
    second, _ = await dealt(*[await each.rematch(first.id) for each in players])
    await second.resign()
    third, _ = await seat_together(players, rated=True)
    live = {each.table_id for each in await players[0].live_tables()}
    assert live == {first.id, second.id, third.id}
    with refused("SEATED_ELSEWHERE"):
        await invited(*players, rated=True)


async def test_bots_meet_each_other_at_several_rated_tables(site, guests, search, clock):
    one, other = [await as_bot(each) for each in await guests(site, 2)]
    waiting, _ = await search(one, clock=clock, rated=True)
    earlier = await one.invite(rated=True)
    await invited(one, other, rated=True)
    await dealt(earlier, await other.join_invitation(earlier.code))
    assert (await other.find_match(clock=clock, rated=True)).id == (await waiting).id
    assert len(await one.live_tables()) == 3


async def test_a_table_waits_for_a_host_who_has_gone(site, guests, watch):
    host, friend = await guests(site, 2)
    invitation = await host.invite(rated=True)
    seen = await watch(friend.invitation(invitation.info).changes())
    await seen.until(lambda each: each.seats[0].absent or not each.options.needs_presence)
    joined = await friend.join_invitation(invitation.code)
    assert joined.info.state == api.INVITATION_STATE_OPEN
    await dealt(invitation, joined)


async def test_a_host_who_only_waits_for_the_table_is_present(site, guests, watch):
    host, friend, idler = await guests(site, 3)
    invitation = await host.invite()
    waiting = asyncio.create_task(invitation.table())
    later = await watch(friend.invitation((await idler.invite()).info).changes())
    await later.until(lambda each: each.seats[0].absent)  # So a whole lease has passed.
    joined = await friend.join_invitation(invitation.code)
    assert joined.info.seating.table_id == (await waiting).id


@pytest.mark.parametrize("presence", [{}, {"needs_presence": False}], ids=str)
async def test_a_declined_rematch_can_be_offered_again(site, guests, presence):
    keen, tired = await guests(site, 2)
    last = await resigned_match([keen, tired])
    offer = await keen.rematch(last.id, **presence)
    await tired.invitation(offer.info).decline("later")
    with refused("INVITATION_CLOSED"):
        await offer.table()
    await dealt(await keen.rematch(last.id, **presence), await tired.rematch(last.id))


async def test_a_person_does_not_meet_a_bot_in_the_queue(site, guests, search, clock):
    person, other, bot = await guests(site, 3)
    waiting, _ = await search(person, clock=clock)
    await search(await as_bot(bot), clock=clock)
    assert (await other.find_match(clock=clock)).id == (await waiting).id


async def test_a_bot_cannot_take_a_table_that_a_person_has_listed(site, guests, clock):
    person, bot, other_bot = await guests(site, 3)
    listed = await person.invite(clock=clock, listed=True)
    with refused("NOT_ADMITTED"):
        await (await as_bot(bot)).join_invitation(listed.code)
    later = await (await as_bot(other_bot)).invite(clock=clock, listed=True)

    async def codes_beside_the_later():
        codes = [each.code for each in await listed_for(bot, clock)]
        return later.code in codes and codes

    assert await eventually(codes_beside_the_later) == [later.code]


@pytest.mark.parametrize(
    "how", ["picks it in the queue", "picks its table", "challenges", "invites"]
)
async def test_a_person_who_chooses_a_bot_has_agreed(site, guests, search, clock, how):
    person, bot = await guests(site, 2)
    await as_bot(bot)
    if how == "picks it in the queue":
        await search(bot, clock=clock)
        table = await person.join_open_table(*await listed_for(person, clock))
    elif how == "picks its table":
        hosted = await bot.invite(clock=clock, listed=True)

        async def pick():
            return await person.join_open_table(*await listed_for(person, clock))

        table, _ = await asyncio.gather(pick(), hosted.table())
    else:
        offer = await (person.challenge(id_of(bot)) if how == "challenges" else person.invite())
        table, _ = await dealt(offer, await bot.join_invitation(offer.code))
    assert {each.account_id for each in table.info.players} == {id_of(person), id_of(bot)}


@pytest.mark.parametrize("route", ["invitation", "challenge", "rematch"])
async def test_a_leaver_can_be_claimed_against(site, guests, route):
    clients = host, friend = await guests(site, 2)
    if route == "challenge":
        challenge = await host.challenge(id_of(friend), "five-card")
        tables = await dealt(challenge, await friend.join_invitation(challenge.code))
    else:
        tables = await invited(host, friend)
    if route == "rematch":
        await tables[0].resign()
        tables = await dealt(*[await each.rematch(tables[0].id) for each in clients])
    gone, _, waiting, _ = leader_first(tables, clients)
    await gone.close()
    result = await eventually(waiting.claim_win, seconds=20, ignoring=BuraError)
    assert (result.end, result.stopped_by) == (game.MATCH_END_ABANDONED, gone.seat)
