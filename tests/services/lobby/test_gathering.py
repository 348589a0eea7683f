"""An invitation starts only when it can, and says what it waits for."""

import asyncio
from contextlib import aclosing

import pytest

from bura.v1 import invitation_pb2 as api
from bura.v1.account_pb2 import ACCOUNT_KIND_BOT
from bura_matchmaker.bookings.booking import Entrant
from bura_matchmaker.invitations.invitation import Attendance, Invitation
from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import refused, resigned_match, seat_together
from tests.support.waiting import eventually
from tests.support.watching import as_bot, id_of

pytestmark = pytest.mark.extended


def names_at(invitation):
    return [seat.player.name for seat in invitation.info.seats]


def two_seats(**fields):
    seats = [Entrant("ann", "Ann"), Entrant("bob", "Bob")]
    return Invitation(origin="origin", encoded_terms="", seats=seats, table_id="next", **fields)


def attendance(held_by):
    return Attendance(1, {"ann", "bob"}, {"ann", "bob"}, set(), held_by, {})


async def is_shown(listed, invitation, expected=True):
    await listed.until(lambda tables: (invitation.code in [t.code for t in tables]) == expected)


@pytest.mark.redis_layout
async def test_a_listed_table_waits_while_its_host_is_in_a_clocked_match(
    site, guests, watch, clock
):
    host, rival, stranger = await guests(site, 3)
    account, listed = await watch(host.watch_account()), await watch(stranger.watch_open_tables())
    invitation = await host.invite(listed=True)
    await is_shown(listed, invitation)

    table, _ = await seat_together([host, rival], clock=clock)
    await is_shown(listed, invitation, False)
    with refused("SEATED_ELSEWHERE") as caught:
        await stranger.join_invitation(invitation.code)
    assert str(caught.value).startswith("Player 0 is in a clocked match")
    seen = await account.invitation(invitation.code, lambda each: each.seats[0].playing)
    assert (seen.state, seen.seats[1].HasField("player")) == (api.INVITATION_STATE_OPEN, False)

    await table.resign()
    await is_shown(listed, invitation)
    assert (await stranger.join_invitation(invitation.code)).info.HasField("seating")


async def test_nobody_joins_a_listed_table_of_four_that_could_not_start(site, guests, watch, clock):
    host, player, rival, stranger = await guests(site, 4)
    await watch(host.watch_account())
    listed = await watch(stranger.watch_open_tables())
    invitation = await host.invite("two-vs-two", listed=True)
    await player.join_invitation(invitation.code)
    await is_shown(listed, invitation)

    await seat_together([player, rival], clock=clock)
    await is_shown(listed, invitation, False)
    with refused("SEATED_ELSEWHERE") as caught:
        await stranger.join_invitation(invitation.code)
    assert str(caught.value).startswith("Player 1 ")

    await invitation.free_seat(id_of(player))
    await is_shown(listed, invitation)
    with refused("SEATED_ELSEWHERE") as caught:
        await rival.join_invitation(invitation.code)
    assert str(caught.value).startswith("Player 2 ")


async def test_a_challenge_that_cannot_be_accepted_yet_is_kept(site, guests, watch, clock):
    maker, challenged, rival = await guests(site, 3)
    await watch(maker.watch_account())
    challenge = await maker.challenge(id_of(challenged), rated=True)
    table, _ = await seat_together([maker, rival], clock=clock)
    with refused("SEATED_ELSEWHERE") as caught:
        await challenged.join_invitation(challenge.code)
    assert str(caught.value).startswith("Player 0 ")
    account = await watch(challenged.watch_account())
    await account.invitation(challenge.code, lambda each: each.seats[0].playing)
    await table.resign()
    await account.invitation(challenge.code, lambda each: not each.seats[0].playing)
    assert (await challenged.join_invitation(challenge.code)).info.HasField("seating")


@pytest.mark.parametrize(("held_by", "late"), [({}, "bob"), ({"ann": "a table"}, "")])
def test_an_expired_challenge_blames_nobody_who_could_not_have_accepted(held_by, late):
    challenge = two_seats(host_id="ann", awaited=["bob"], challenged_id="bob", expires_ms=1)
    challenge.settle(attendance(held_by))
    assert challenge.cancellation[:2] == (api.CANCELLATION_CAUSE_EXPIRED, late)


def test_a_rematch_shows_nobody_as_held_by_the_match_before_it():
    rematch = two_seats()
    rematch.note_attendance(attendance({"ann": rematch.origin, "bob": "another table"}))
    assert rematch.playing == ("bob",)


async def test_a_full_table_starts_by_itself_once_its_players_are_free(site, guests, watch, clock):
    host, friend, rival = await guests(site, 3)
    account = await watch(friend.watch_account())
    invitation = await host.invite()
    seen = await watch(friend.invitation(invitation.info).changes())
    await seen.until(lambda each: each.seats[0].absent)
    await friend.join_invitation(invitation.code)
    table, _ = await seat_together([friend, rival], clock=clock)

    await watch(host.watch_account())
    waiting = await account.invitation(invitation.code, lambda each: not each.seats[0].absent)
    assert (waiting.state, waiting.seats[1].playing) == (api.INVITATION_STATE_OPEN, True)
    await table.resign()
    await account.invitation(invitation.code, lambda each: each.HasField("seating"))


@pytest.mark.parametrize("how", ["deleted", "banned"])
@pytest.mark.parametrize("was_opened", [False, True])
async def test_no_rematch_waits_for_a_removed_player(site, guests, operator, how, was_opened):
    player, rival = await guests(site, 2)
    last, rival_id = await resigned_match([player, rival]), id_of(rival)
    opened = was_opened and await player.rematch(last.id, accept=False)
    await (rival.delete_account() if how == "deleted" else (await operator(site)).set_ban(rival_id))

    rematch = await (
        player.get_invitation(opened.code) if opened else player.rematch(last.id, accept=False)
    )
    assert rematch.info.state == api.INVITATION_STATE_CALLED_OFF
    assert rematch.info.cancellation == api.Cancellation(
        cause=api.CANCELLATION_CAUSE_REMOVED, account_id=rival_id
    )
    with refused("INVITATION_CLOSED") as caught:
        await player.rematch(last.id)
    assert "can no longer play here" in str(caught.value)


async def test_an_accepted_challenge_at_a_table_of_four_waits_as_an_invitation(site, guests, watch):
    host, challenged, *friends = await guests(site, 4)
    own, theirs = await watch(host.watch_account()), await watch(challenged.watch_account())
    challenge = await host.challenge(id_of(challenged), "two-vs-two")
    assert challenge.info.HasField("expires_at")
    accepted = await challenged.join_invitation(challenge.code)
    assert not accepted.info.HasField("expires_at")
    await accepted.leave()
    await accepted.join()

    await own.close()
    await theirs.invitation(challenge.code, lambda each: each.seats[0].absent)
    joined = [await each.join_invitation(challenge.code) for each in friends]
    tables = await asyncio.gather(*(each.table() for each in [challenge, accepted, *joined]))
    assert [table.seat for table in tables] == [0, 1, 2, 3]


async def test_the_host_of_a_full_table_changes_the_teams(site, guests):
    host, *friends, stranger = await guests(site, 5)
    invitation = await host.invite("two-vs-two", start_when_full=False, needs_presence=False)
    joined = [await each.join_invitation(invitation.code, needs_presence=False) for each in friends]
    for _ in range(2):
        await invitation.assign_seat(id_of(friends[0]), 2)
        assert names_at(invitation) == ["Player 0", "Player 2", "Player 1", "Player 3"]
    await invitation.assign_seat(id_of(host), 3)

    with refused("NOT_THE_HOST"):
        await joined[0].assign_seat(id_of(friends[0]), 1)
    with refused("NOT_INVITED"):
        await invitation.assign_seat(id_of(stranger), 1)
    with refused("MALFORMED_REQUEST"):
        await invitation.assign_seat(id_of(host), 4)

    await invitation.start()
    assert [(await each.table()).seat for each in [invitation, *joined]] == [3, 2, 1, 0]
    with refused("INVITATION_CLOSED"):
        await invitation.assign_seat(id_of(host), 0)


async def test_a_block_hides_a_bot_from_the_list_either_way(site, guests, watch):
    person, other, *bots = await guests(site, 5)
    for bot in bots:
        await watch((await as_bot(bot)).watch_account())

    async def seen_by(client):
        listed = {each.account.id async for each in client.bots(page_size=1)}
        return [id_of(bot) in listed for bot in bots]

    async def are_all_listed():
        return all(await seen_by(person))

    await eventually(are_all_listed)
    await person.block(id_of(bots[0]))
    await bots[1].block(id_of(person))
    assert (await seen_by(person), await seen_by(other)) == ([False, False, True], [True] * 3)


async def test_a_banned_bot_leaves_the_list_and_cannot_be_challenged(site, guests, operator):
    person, bot = await guests(site, 2)
    async with aclosing((await as_bot(bot)).watch_account()) as stream:
        await anext(stream)

        async def is_listed():
            return id_of(bot) in [each.account.id async for each in person.bots()]

        await eventually(is_listed)
        await (await operator(site)).set_ban(id_of(bot))
        assert not await is_listed()
    with refused("ACCOUNT_NOT_FOUND"):
        await person.challenge(id_of(bot))


@pytest.mark.parametrize("how", ["deleted", "banned", "blocked"])
@pytest.mark.parametrize("is_accepted", [False, True])
async def test_a_challenge_for_four_waits_for_nobody_who_cannot_come(
    site, guests, watch, operator, how, is_accepted
):
    host, challenged = await guests(site, 2)
    await watch(host.watch_account())
    challenge = await host.challenge(other := id_of(challenged), "two-vs-two")
    if is_accepted:
        await challenged.join_invitation(challenge.code)
    if how == "banned":
        await (await operator(site)).set_ban(other)
    else:
        await (challenged.delete_account() if how == "deleted" else challenged.block(id_of(host)))

    await challenge.refresh()
    if is_accepted:
        assert challenge.info.state == api.INVITATION_STATE_OPEN
        assert names_at(challenge) == ["Player 0", "", "", ""]
    else:
        assert challenge.info.state == api.INVITATION_STATE_CALLED_OFF


async def test_a_guest_who_registers_is_listed_and_seated_under_the_new_name(site, guests, watch):
    host, stranger = await guests(site, 2)
    listed = await watch(stranger.watch_open_tables())
    await watch(host.watch_account())
    invitation = await host.invite(listed=True)
    await host.register(name := unique_name(), PASSWORD)
    await listed.until(lambda tables: name in [t.players[0].player.name for t in tables if t.code])
    table = await (await stranger.join_invitation(invitation.code)).table()
    assert table.info.players[0].name == name


async def test_a_guest_who_becomes_a_bot_is_marked_and_leaves_a_persons_listed_table(
    site, guests, watch
):
    host, guest = await guests(site, 2)
    await guest.sign_in_as_guest(name := unique_name("Bot"))
    account = await watch(host.watch_account())
    listed, private = [await host.invite("two-vs-two", listed=each) for each in (True, False)]
    for invitation in (listed, private):
        await guest.join_invitation(invitation.code)
    await guest.register(name, PASSWORD, bot=True)
    await account.invitation(listed.code, lambda each: not each.seats[1].HasField("player"))
    await account.invitation(private.code, lambda e: e.seats[1].player.kind == ACCOUNT_KIND_BOT)
