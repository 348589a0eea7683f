"""Play outlives SQL."""

import asyncio

import grpc
import pytest

from bura.v1 import invitation_pb2, lobby_pb2
from bura.v1.invitation_pb2_grpc import InvitationServiceStub
from bura.v1.lobby_pb2_grpc import LobbyServiceStub
from bura_matchmaker.players import TIMEOUT_SECONDS
from tests.support.lobby import Lobby, rules
from tests.support.lost_data import run_sql
from tests.support.playing import bearer, refused, seat_together
from tests.support.tournaments import join_all, later, sit_down, view_when
from tests.support.waiting import eventually
from tests.support.watching import id_of

pytestmark = pytest.mark.extended


async def test_casual_play_and_tournaments_go_on(deploy, guests, operator, exits, stub, watch):
    site = await deploy()
    nino, gio, blocked, *entrants = await guests(site, 5)
    admin = await operator(site)
    await nino.block(id_of(blocked))
    cup = await admin.tournaments.schedule("Cup", length=600, rated=True)
    upcoming = await admin.tournaments.schedule("Later", length=600, starts_at=later(3600))
    await join_all(entrants, cup.code)
    await entrants[0].pause_entry(cup.code)
    site.players[0].pause()
    site.matchmakers[0].kill()  # So that nothing comes from its memory.
    await site.matchmakers[0].start()

    tables = await seat_together([nino, gio])
    players = {(each.name, each.rating) for each in tables[0].info.players}
    assert players == {("Player 0", 0), ("Player 1", 0)}
    await tables[0].resign()

    async def is_free():
        return not await nino.live_tables()

    await eventually(is_free)
    rematches = [await each.rematch(tables[0].id) for each in (nino, gio)]
    again = [await each.table() for each in rematches]
    assert again[0].id == again[1].id
    await again[0].resign()
    assert (await gio.play_computer()).info.players[0].name == "Player 1"
    invitation = await nino.invite()
    with refused("PLAYER_BLOCKED"):
        await blocked.join_invitation(invitation.code)
    assert await (await gio.join_invitation(invitation.code)).table()

    # These would end as DEADLINE_EXCEEDED if they waited for the players service.
    quickly = {"metadata": bearer(nino), "timeout": TIMEOUT_SECONDS}
    lobby = stub(LobbyServiceStub, site.matchmakers[0])
    invitations = stub(InvitationServiceStub, site.matchmakers[0])
    rated = invitation_pb2.TableOptions(rules=rules(), rated=True)
    for method, request in (
        (lobby.ListContacts, lobby_pb2.ListContactsRequest()),
        (lobby.SetRelation, lobby_pb2.SetRelationRequest(account_id=id_of(gio), relation=1)),
        (invitations.CreateChallenge, invitation_pb2.CreateChallengeRequest(name="Someone")),
        (invitations.CreateInvitation, invitation_pb2.CreateInvitationRequest(options=rated)),
    ):
        with refused("ARCHIVE_UNAVAILABLE", grpc.StatusCode.UNAVAILABLE.name):
            await method(request, **quickly)
    with refused("ARCHIVE_UNAVAILABLE"):
        await Lobby(exits, site.matchmakers[0], blocked).search(rules(), rated=True).read()

    await asyncio.gather(*(watch(each.watch_account()) for each in entrants))
    await entrants[0].join_tournament(cup.code)
    first, _ = await sit_down(entrants, cup.code)
    assert {each.rating for each in first.info.players} == {1500}
    await first.resign()
    view = await view_when(gio, cup.code, lambda view: view.tournament.match_count)
    standings = [(each.players[0].name, each.score) for each in view.standings]
    assert standings == [("Player 4", 2), ("Player 3", 0)]
    await gio.join_tournament(upcoming.code)

    site.players[0].resume()
    entered = "SELECT account_id FROM scheduled_entries WHERE tournament_id = :id"
    assert await eventually(lambda: run_sql(site, entered, id=upcoming.id)) == [(id_of(gio),)]
    assert [each.account.id async for each in nino.contacts()] == [id_of(blocked)]
