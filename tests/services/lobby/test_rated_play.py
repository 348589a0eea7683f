"""Provisional ratings, the boards, aborts, and who may play for rating."""

import asyncio

import pytest

from bura.internal.v1.archiving_pb2_grpc import ArchiveServiceStub
from bura.v1.table_pb2 import ResignRequest
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_serving.auth.tokens import Role
from tests.support.accounts import PASSWORD, token_for, unique_name
from tests.support.archives import finished
from tests.support.lobby import Lobby, rules, seating_from
from tests.support.playing import bearer, refused, resigned_match, view_where
from tests.support.waiting import eventually
from tests.support.watching import as_bot, id_of

pytestmark = pytest.mark.extended


async def board_of(client, board):
    page = await client.leaderboard("five-card", board=board)
    return [(each.standing.rank, each.account.id) for each in page.leaders]


async def test_thirty_guests_who_resign_lift_nobody_past_1750(site, guests):
    farmer, *crowd = await guests(site, 31)
    for guest in crowd:
        invitation = await farmer.invite("five-card", rated=True)
        joined = await guest.join_invitation(invitation.code)
        _, table = await asyncio.gather(invitation.table(), joined.table())
        await view_where(table, lambda view: view.hand_number)
        await table.resign()

    async def standing():
        found = (await farmer.standings())[1]
        return found.rated_played == 30 and found

    assert (await eventually(standing)).rating == 1750


async def test_boards_leave_out_provisional_ratings_and_share_places(
    deploy, guests, stub, operator
):
    site = await deploy()
    first, second, late_bot, *beaten = await guests(site, 33)
    archive = stub(ArchiveServiceStub, site.players[0])

    async def win(winner, loser):
        request = finished(id_of(winner), id_of(loser), variant=rules().variant, rated=True)
        await archive.StoreMatch(request, metadata=bearer(token_for(Role.SERVICE)))

    for number in range(10):
        assert await board_of(first, "people") == []
        for winner, loser in zip((first, second, late_bot), beaten[3 * number :], strict=False):
            await win(winner, loser)
    await as_bot(late_bot)

    assert set(await board_of(first, "people")) == {(1, id_of(first)), (1, id_of(second))}
    assert await board_of(first, "bots") == [(1, id_of(late_bot))]
    everyone = await beaten[0].leaderboard("five-card", page_size=4)
    assert [(e.standing.rank, e.standing.provisional) for e in everyone.leaders] == [
        *[(1, False)] * 3,
        (4, True),
    ]
    assert (await beaten[0].leaderboard("five-card", board="people")).own.rank == 0
    admin, second_id = await operator(site), id_of(second)
    await admin.set_ban(second_id)
    assert await board_of(first, "people") == [(1, id_of(first))]
    await admin.set_ban(second_id, False)
    assert len(await board_of(first, "people")) == 2


async def test_aborting_pairings_brings_a_growing_wait(site, guests, exits, stub, clock):
    dodger, victim = await guests(site, 2)
    lobbies = [Lobby(exits, site.matchmakers[0], each) for each in (dodger, victim)]
    tables, penalties = stub(TableServiceStub, site.tables[0]), []

    async def is_free():
        return not await dodger.live_tables()

    for _ in range(5):
        terms = {"rated": True, "clock": {"turn_ms": clock[0] * 1000}}
        own = lobbies[0].search(rules(), **terms)
        penalties.append((await own.read()).waiting.penalty_ms)
        theirs = lobbies[1].search(rules(), **terms)
        if not (first := await theirs.read()).HasField("seating"):
            assert first.waiting.penalty_ms == 0
        request = ResignRequest(table_id=(await seating_from(own)).table_id)
        await tables.Resign(request, metadata=bearer(dodger))
        theirs.cancel()
        await eventually(is_free)
    assert penalties[:3] == [0, 0, 0]
    assert 0 < penalties[3] <= 2000 < penalties[4] <= 4000


async def test_a_host_can_keep_rated_play_for_registered_accounts(deploy, guests):
    guest, *members = await guests(await deploy(rated_needs_registration="true"), 3)
    assert (await guest.activity()).rated_needs_registration
    for member in members:
        await member.register(unique_name(), PASSWORD)
    code = (await members[0].invite(rated=True)).code
    for attempt in (
        guest.find_match(rated=True),
        guest.invite(rated=True),
        guest.join_invitation(code),
        members[0].challenge(id_of(guest), rated=True),
    ):
        with refused("REGISTRATION_NEEDED", "FAILED_PRECONDITION"):
            await attempt
    assert (await resigned_match(members, rated=True)).info.rated
    await resigned_match([guest, members[0]])
