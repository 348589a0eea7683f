"""Play outlives the database, and the players of a match that Redis has lost are told."""

import asyncio

import grpc
import pytest

from bura.v1 import table_pb2 as api
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_serving.auth.revocations import GRACE_SECONDS
from bura_serving.auth.tokens import Tokens
from bura_serving.redis.store_watch import EMPTIED_KEY
from bura_table.storage.keys import LOSS_KEY, revoked_key
from tests.support.deployment import SECRET
from tests.support.playing import (
    bearer,
    move_request,
    refused,
    resigned_match,
    seat_together,
    verb,
    view_where,
)
from tests.support.stored_keys import on_key
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


def token_of(client, expiring_in):
    tokens = Tokens(SECRET)
    identity, _ = tokens.verify_within(client.credentials.access_token, GRACE_SECONDS)
    return tokens.issue(identity, expiring_in)


def get_table(service, table, caller):
    return service.GetTable(api.GetTableRequest(table_id=table.id), metadata=bearer(caller))


@pytest.mark.redis_layout
async def test_an_expired_token_holds_its_own_seat_and_nothing_else(brisk_services, guests, stub):
    services = brisk_services
    player, leaver, _ = clients = await guests(services, 3)
    from_before = token_of(player, expiring_in=0)
    table, _ = await seat_together([player, leaver])
    expired, revoked, strangers = (token_of(each, expiring_in=0) for each in clients)
    revoked_but_unexpired, leavers_id = token_of(leaver, 600), leaver.credentials.account.id
    service = stub(TableServiceStub, services.tables[0])

    async def is_refused(token):
        try:
            await get_table(service, table, token)
        except grpc.aio.AioRpcError as error:
            return error.code() is grpc.StatusCode.UNAUTHENTICATED

    await eventually(lambda: is_refused(expired))
    await leaver.sign_out()
    await eventually(lambda: services.redis.keys(revoked_key(leavers_id)))
    services.players[0].kill()
    services.tables[0].kill()
    await services.tables[0].start()
    try:
        await eventually(lambda: get_table(service, table, expired), ignoring=grpc.aio.AioRpcError)
        for token in (from_before, revoked, revoked_but_unexpired, strangers):
            with refused("TOKEN_EXPIRED"):
                await get_table(service, table, token)
        with refused("TOKEN_EXPIRED"):
            watch = api.WatchTableRequest(subscription={"table_id": table.id, "spectate": True})
            await service.WatchTable(watch, metadata=bearer(strangers)).read()
        with refused("TOKEN_EXPIRED"):
            report = api.ReportSeatRequest(table_id=table.id, seat=1 - table.seat)
            await service.ReportSeat(report, metadata=bearer(expired))
        with refused("TOKEN_EXPIRED"):
            await service.GetRecord(
                api.GetRecordRequest(table_id="0" * 24), metadata=bearer(expired)
            )
        with refused("CANNOT_CLAIM"):
            await service.ClaimWin(api.ClaimWinRequest(table_id=table.id), metadata=bearer(expired))
        await service.Resign(api.ResignRequest(table_id=table.id), metadata=bearer(expired))
    finally:
        await services.players[0].start()
    await eventually(lambda: is_refused(expired))


@pytest.mark.redis_layout
async def test_only_matches_in_play_are_lost_and_their_players_are_told(deploy, guests, stub):
    services = await deploy()
    *clients, leaver = await guests(services, 3)
    service, client = stub(TableServiceStub, services.tables[0]), clients[0]
    finished = await resigned_match(clients)
    record = await client.get_record(finished.id)
    table, _ = await seat_together(clients)
    with refused("TABLE_NOT_FOUND") as caught:
        await client.get_record("0" * 24)
    assert "lost" not in str(caught.value)
    revocation = revoked_key(leaver.credentials.account.id)
    await leaver.sign_out()
    await eventually(lambda: services.redis.keys(revocation))

    async def wipe():
        for node in await services.redis.primaries():
            await node.do("FLUSHALL")

    async def check_what_each_is_told():
        resume = {"table_id": table.id, "resume_from": table.view.position}
        with refused("TABLE_LOST", "DATA_LOSS"):
            request = api.WatchTableRequest(subscription=resume)
            await service.WatchTable(request, metadata=bearer(client)).read()
        with refused("TABLE_LOST"):
            await service.MakeMove(move_request(table, verb("raise")), metadata=bearer(client))
        with refused("TABLE_NOT_FOUND") as caught:
            await client.join(table.id)
        assert "lost its matches in play" in str(caught.value)
        assert await client.get_record(finished.id) == record

    await wipe()
    with refused("TABLE_LOST"):
        await view_where(table, lambda view: False)
    await check_what_each_is_told()
    await eventually(lambda: services.redis.keys(revocation))

    for process in services.processes:
        process.kill()
    await wipe()
    await asyncio.gather(*(process.start() for process in services.processes))
    await eventually(lambda: services.redis.keys(LOSS_KEY))
    await service.GetRecord(
        api.GetRecordRequest(table_id=finished.id), metadata=bearer(client), wait_for_ready=True
    )
    await on_key(services.redis, "DEL", EMPTIED_KEY)  # As it does after a day.
    assert await on_key(services.redis, "TTL", LOSS_KEY) > 6 * 86_400
    await check_what_each_is_told()
    await resigned_match(clients)
