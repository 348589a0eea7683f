import asyncio

import pytest

from bura.v1 import invitation_pb2 as api
from bura.v1.invitation_pb2_grpc import InvitationServiceStub
from bura_client import BuraError
from tests.support.playing import bearer, play_out, refused, resigned_match, view_where


@pytest.mark.redis_layout
async def test_friends_choose_seats_and_the_host_fills_the_rest(services, guests):
    host, friend, late = await guests(services, 3)
    invitation = await host.invite("two-vs-two", target=7, rated=True, level="easy")
    typed = f" {invitation.code[:3]}-{invitation.code[3:]} ".lower()
    joined = await friend.join_invitation(typed)
    assert joined.info.seats[1].player.name == "Player 1"
    with refused("SEAT_TAKEN", "FAILED_PRECONDITION"):
        await joined.join(0)
    await joined.join(2)
    with refused("NOT_THE_HOST", "PERMISSION_DENIED"):
        await joined.start()

    waiting = asyncio.create_task(joined.table())
    await invitation.start()
    await invitation.start()
    tables = [await invitation.table(), await waiting]
    assert [table.seat for table in tables] == [0, 2]
    assert [player.computer for player in tables[0].info.players] == [False, True, False, True]
    assert not tables[0].info.rated
    with refused("INVITATION_CLOSED", "FAILED_PRECONDITION"):
        await late.join_invitation(invitation.code)
    with refused("NOT_YOUR_TABLE"):
        await late.watch(tables[0].id)
    await asyncio.gather(*map(play_out, tables))
    with refused("NOT_YOUR_TABLE"):
        await late.get_record(tables[0].id)


async def test_of_three_who_want_the_last_seat_one_gets_it(services, guests):
    host, *friends = await guests(services, 4)
    invitation = await host.invite()
    joining = (friend.join_invitation(invitation.code) for friend in friends)
    outcomes = await asyncio.gather(*joining, return_exceptions=True)
    (winner,) = [each for each in outcomes if not isinstance(each, BuraError)]
    assert (await winner.table()).id == (await invitation.table()).id
    assert [len(await client.live_tables()) for client in friends].count(1) == 1


async def test_a_friend_may_leave_and_the_host_may_call_it_off(services, guests):
    host, friend = await guests(services, 2)
    invitation = await host.invite(start_when_full=False)
    joined, changes = await friend.join_invitation(invitation.code), invitation.changes()
    assert (await anext(changes)).seats[1].joined
    await joined.leave()
    assert not (await anext(changes)).seats[1].HasField("player")
    await joined.join()
    await invitation.leave()
    with refused("INVITATION_CLOSED"):
        await joined.table()
    assert await friend.live_tables() == []


async def test_a_rematch_starts_when_all_accept(services, guests):
    *players, stranger = await guests(services, 3)
    last = await resigned_match(players, rated=True, target=7)
    with refused("NOT_YOUR_TABLE"):
        await stranger.rematch(last.id)
    offer = await players[0].rematch(last.id)
    seen = await players[1].rematch(last.id, accept=False)
    assert [seat.joined for seat in seen.info.seats] == [seat == last.seat for seat in range(2)]
    with refused("SEAT_TAKEN"):
        await stranger.join_invitation(offer.code)

    await seen.join()
    table, _ = await asyncio.gather(offer.table(), seen.table())
    await view_where(table, lambda view: view.hand_number)
    assert (table.seat, table.info.rules, table.info.rated) == (last.seat, last.info.rules, True)
    assert table.info.players[table.seat].rating < 1500
    with refused("MATCH_NOT_OVER"):
        await players[0].rematch(table.id)
    with refused("TABLE_NOT_FOUND", "NOT_FOUND"):
        await players[0].rematch("0" * 24)


async def test_a_retry_gets_the_same_code(services, guests, stub):
    (host,) = await guests(services, 1)
    request = api.CreateInvitationRequest(options={"rules": {"variant": 1}}, request_id="once")
    first, second = [
        await stub(InvitationServiceStub, process).CreateInvitation(request, metadata=bearer(host))
        for process in services.matchmakers
    ]
    assert first == second


@pytest.mark.parametrize("code", ["", "ZZZZZZ", "}:tickets{", "ა" * 6])
async def test_an_unknown_code_is_not_found(services, guests, code):
    (client,) = await guests(services, 1)
    with refused("INVITATION_NOT_FOUND", "NOT_FOUND"):
        await client.join_invitation(code)


async def test_codes_cannot_be_guessed_at_speed(services, guests):
    (client,) = await guests(services, 1)
    for _ in range(60):
        with refused("INVITATION_NOT_FOUND"):
            await client.join_invitation("222222")
    with refused("TOO_MANY_ATTEMPTS"):
        await client.join_invitation("222222")
