"""Links to one's own matches and positions, which need no account."""

import asyncio

import grpc
import pytest

from bura.v1 import account_pb2, account_pb2_grpc, replay_pb2, replay_pb2_grpc
from bura.v1 import standings_pb2 as api
from bura.v1.standings_pb2_grpc import StandingsServiceStub
from tests.support.playing import bearer, play_out, refused
from tests.support.waiting import eventually

pytestmark = [pytest.mark.extended, pytest.mark.database]


async def test_a_share_shows_one_seat_names_nobody_else_and_can_be_withdrawn(
    services, guests, stub
):
    owner, other, stranger = await guests(services, 3)
    invitation = await owner.invite("three-card", target=1, raises=False)
    tables = await asyncio.gather(
        invitation.table(), (await other.join_invitation(invitation.code)).table()
    )
    await asyncio.gather(*map(play_out, tables))
    table, standings = tables[0], stub(StandingsServiceStub, services.players[0])
    replays = stub(replay_pb2_grpc.ReplayServiceStub, services.coaches[0])

    async def share(client, **place):
        request = api.CreateShareRequest(table_id=table.id, **place)
        return (await standings.CreateShare(request, metadata=bearer(client))).share.code

    async def seen_by(code):
        return (await replays.GetSharedReplay(replay_pb2.GetSharedReplayRequest(code=code))).replay

    def withdraw(client, code):
        return standings.WithdrawShare(api.WithdrawShareRequest(code=code), metadata=bearer(client))

    whole = await eventually(lambda: share(owner), ignoring=grpc.aio.AioRpcError)
    assert await share(owner) == whole
    replay = await seen_by(whole)
    own = await replays.GetReplay(
        replay_pb2.GetReplayRequest(table_id=table.id), metadata=bearer(owner)
    )
    assert (replay.seat, replay.positions) == (table.seat, own.positions)
    assert [each.name for each in replay.players if each.name] == ["Player 0"]
    for hidden in (table.id, *(each.account_id for each in own.players)):
        assert hidden not in str(replay)

    position = await seen_by(one := await share(owner, hand=1, moves=1))
    assert list(position.positions) == [own.positions[1]]
    assert not position.hands
    assert not position.HasField("result")
    for place in ({"hand": 99}, {"hand": 1, "moves": 999}, {"moves": 1}):
        with refused("MALFORMED_REQUEST"):
            await share(owner, **place)
    with refused("TABLE_NOT_FOUND"):
        await share(stranger)

    await withdraw(other, whole)
    assert await seen_by(whole)
    await withdraw(owner, whole)
    listed = await standings.ListShares(api.ListSharesRequest(), metadata=bearer(owner))
    assert [each.code for each in listed.shares] == [one]
    assert await share(owner) != whole

    asked = api.ListOpponentsRequest(account_id=owner.credentials.account.id)
    for client, names in ((owner, ["Player 1"]), (stranger, [])):
        met = await standings.ListOpponents(asked, metadata=bearer(client))
        assert [each.name for each in met.opponents] == names

    accounts = stub(account_pb2_grpc.AccountServiceStub, services.players[0])
    await accounts.DeleteAccount(account_pb2.DeleteAccountRequest(), metadata=bearer(owner))
    for code in (whole, one, "", "\0"):
        with refused("SHARE_NOT_FOUND"):
            await seen_by(code)
