"""Tables, turns and challenges, as an account's stream tells of them."""

import asyncio

import pytest

from bura.v1 import invitation_pb2 as api
from bura.v1 import lobby_pb2 as lobby
from bura.v1.invitation_pb2_grpc import InvitationServiceStub
from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import bearer, leader_first, plain_move, refused, seat_together
from tests.support.waiting import eventually
from tests.support.watching import as_bot, id_of

pytestmark = pytest.mark.extended


def summonses_are(*expected):
    return lambda state: tuple(each.summons for each in state.tables) == expected


def is_called_off(invitation):
    return invitation.state == api.INVITATION_STATE_CALLED_OFF


async def test_it_tells_of_a_table_that_has_opened_until_its_seat_is_taken(site, guests, watch):
    host, friend = await guests(site, 2)
    account = await watch(host.watch_account())
    assert account.latest == lobby.AccountState()
    invitation = await host.invite()
    await account.invitation(invitation.code)
    await friend.join_invitation(invitation.code)
    await account.until(summonses_are(lobby.SUMMONS_TAKE_SEAT))
    started = await account.invitation(invitation.code, lambda each: each.HasField("seating"))
    assert [player.name for player in account.latest.tables[0].table.players] == [
        "Player 0",
        "Player 1",
    ]

    table = await host.join(started.seating.table_id)
    await account.until(summonses_are(lobby.SUMMONS_UNSPECIFIED))
    await table.resign()
    await account.until(summonses_are())


@pytest.mark.redis_layout
async def test_it_tells_a_player_who_is_elsewhere_of_their_turn(site, guests, watch):
    clients = await guests(site, 2)
    first, leader, second, other = leader_first(await seat_together(clients), clients)
    leaders, others = await watch(leader.watch_account()), await watch(other.watch_account())
    await asyncio.gather(first.close(), second.close())
    await leaders.until(summonses_are(lobby.SUMMONS_MOVE))
    await others.until(summonses_are(lobby.SUMMONS_UNSPECIFIED))

    first = await leader.join(first.id)
    await leaders.until(summonses_are(lobby.SUMMONS_UNSPECIFIED))
    await first.play(plain_move(first.view))
    await others.until(summonses_are(lobby.SUMMONS_MOVE))


@pytest.mark.redis_layout
async def test_a_challenge_by_name_is_accepted_from_the_stream(site, guests, watch):
    player, rival, stranger = await guests(site, 3)
    await rival.register(name := unique_name(), PASSWORD)
    account = await watch(rival.watch_account())
    challenge = await player.challenge(name=name.upper(), variant="five-card", rated=True)
    seen = await account.invitation(challenge.code)
    assert (seen.host_id, seen.challenged_id) == (id_of(player), id_of(rival))
    assert [(s.joined, s.provisional) for s in seen.seats] == [(True, True), (False, True)]
    with refused("SEAT_TAKEN"):
        await stranger.join_invitation(challenge.code)
    with refused("NOT_INVITED", "FAILED_PRECONDITION"):
        await stranger.invitation(seen).decline()
    with refused("PLAYER_ABSENT", "FAILED_PRECONDITION"):
        await challenge.start()

    await (answer := rival.invitation(seen)).join()
    own, theirs = await asyncio.gather(challenge.table(), answer.table())
    assert (own.id, own.info.rated, own.seat, theirs.seat) == (theirs.id, True, 0, 1)


async def test_a_challenge_is_declined_with_a_reason_or_cancelled(site, guests, watch):
    player, rival = await guests(site, 2)
    own, theirs = await watch(player.watch_account()), await watch(rival.watch_account())
    challenge = await player.challenge(id_of(rival))
    for _ in range(2):
        await rival.invitation(challenge.info).decline("casual-only")
    assert (await own.invitation(challenge.code, is_called_off)).cancellation == api.Cancellation(
        cause="CANCELLATION_CAUSE_DECLINED",
        account_id=id_of(rival),
        decline_reason="DECLINE_REASON_CASUAL_ONLY",
    )
    with refused("INVITATION_CLOSED") as caught:
        await challenge.table()
    assert str(caught.value) == "That match was declined."

    challenge = await player.challenge(id_of(rival))
    await challenge.leave()
    seen = await theirs.invitation(challenge.code, is_called_off)
    assert seen.cancellation.cause == api.CANCELLATION_CAUSE_WITHDRAWN
    with refused("INVITATION_CLOSED"):
        await rival.invitation(seen).join()


async def test_a_challenge_lapses_when_its_maker_goes(site, guests, watch):
    player, rival = await guests(site, 2)
    account = await watch(rival.watch_account())
    challenge = await player.challenge(id_of(rival))
    seen = await account.invitation(challenge.code, is_called_off)
    assert (seen.cancellation.cause, seen.cancellation.account_id) == (
        api.CANCELLATION_CAUSE_LEFT,
        id_of(player),
    )


async def test_a_challenge_expires(deploy, guests):
    player, rival = await guests(await deploy(challenge_seconds=1), 2)
    challenge = await player.challenge(id_of(rival))
    assert challenge.info.seats[1].absent
    with refused("INVITATION_CLOSED") as caught:
        await challenge.table()
    assert str(caught.value) == "That match was not accepted in time."
    assert challenge.info.cancellation.account_id == id_of(rival)


@pytest.mark.parametrize(
    ("whom", "reason"),
    [("self", "MALFORMED_REQUEST"), ("0" * 20, "ACCOUNT_NOT_FOUND"), ("}|", "ACCOUNT_NOT_FOUND")],
)
async def test_only_another_account_can_be_challenged_or_followed(site, guests, whom, reason):
    (player,) = await guests(site, 1)
    for call in (player.challenge, player.follow):
        with refused(reason):
            await call(id_of(player) if whom == "self" else whom)


async def test_a_retry_makes_no_second_challenge_and_a_pest_is_stopped(site, guests, watch, stub):
    player, rival = await guests(site, 2)
    await watch(player.watch_account())
    stubs = [stub(InvitationServiceStub, process) for process in site.matchmakers]

    async def challenge(number):
        request = api.CreateChallengeRequest(
            options={"rules": {"variant": 1}}, account_id=id_of(rival), request_id=str(number % 3)
        )
        made = await stubs[number % 2].CreateChallenge(request, metadata=bearer(player))
        return made.invitation.code

    assert len({await challenge(number) for number in range(6)}) == 3
    with refused("TOO_MANY_INVITATIONS", "RESOURCE_EXHAUSTED"):
        await player.challenge(id_of(rival))


@pytest.mark.redis_layout
async def test_a_bot_is_listed_while_its_stream_is_open(site, guests, watch):
    person, *bots = await guests(site, 4)
    await watch(person.watch_account())
    streams = [await watch((await as_bot(bot)).watch_account()) for bot in bots]

    async def are_listed(clients):
        listed = {each.account.id async for each in person.bots(page_size=2)}
        return listed & set(map(id_of, [person, *bots])) == set(map(id_of, clients))

    await eventually(lambda: are_listed(bots))
    await streams[0].close()
    await eventually(lambda: are_listed(bots[1:]))
