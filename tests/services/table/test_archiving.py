"""A finished match's way from Redis to the archive."""

import secrets
import time
from datetime import UTC, datetime

import pytest

from bura.internal.v1 import hosting_pb2, hosting_pb2_grpc
from bura.v1 import account_pb2, game_pb2
from bura_serving.auth.tokens import Role
from bura_table.domain.state import rechained
from bura_table.storage.keys import SHARD_KEYS, table_keys
from tests.services.table.seats import until_free
from tests.services.table.writing import on_its_primary
from tests.support.accounts import token_for
from tests.support.archives import archive_client, ids_of, new_account, until_only_in_the_archive
from tests.support.playing import bearer, play_out, played, refused, resigned_match, seat_together
from tests.support.stored_keys import contents_of, on_key
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]


@pytest.mark.redis_layout
async def test_a_match_leaves_little_in_redis_and_reads_as_before(brisk_services, guests, operator):
    services = brisk_services
    admin, (player, stranger) = await operator(services), await guests(services, 2)
    table = await player.play_computer("three-card", target=3, pace=0, public=False)
    services.players[0].pause()
    await play_out(table)
    record, timeline = await player.get_record(table.id), await admin.timeline(table.id)
    services.players[0].resume()
    await until_only_in_the_archive(services, table.id)

    stored = await contents_of(services.redis)
    left = [key for key, value in stored.items() if table.id.encode() in key.encode() + value]
    assert all([await on_key(services.redis, "TTL", key) > 0 for key in left]), left
    assert sum([len(key) + await on_key(services.redis, "STRLEN", key) for key in left]) < 600

    await services.tables[0].stop()
    await services.tables[0].start()
    assert await player.get_record(table.id) == record
    assert await admin.timeline(table.id) == timeline
    assert (await player.join(table.id)).view.position == table.view.position
    assert ids_of([each async for each in player.history()]) == [table.id]
    with refused("NOT_YOUR_TABLE"):
        await stranger.get_record(table.id)


async def test_a_late_request_does_not_open_it_again(brisk_services, guests, stub):
    table = await resigned_match(await guests(brisk_services, 2))
    await until_only_in_the_archive(brisk_services, table.id)
    hosting = stub(hosting_pb2_grpc.HostingServiceStub, brisk_services.tables[0])
    opened = await hosting.CreateTable(
        hosting_pb2.CreateTableRequest(table=table.info), metadata=bearer(token_for(Role.SERVICE))
    )
    assert (opened.table, opened.result.stopped_by) == (table.info, table.seat)
    assert not await brisk_services.redis.keys(table_keys(table.id).log)


@pytest.mark.redis_layout
async def test_seats_are_freed_and_matches_wait_while_players_is_away(
    brisk_services, guests, exits
):
    services, clients = brisk_services, await guests(brisk_services, 4)
    reader = clients[0]  # A table from the queue is public.
    tables = [(await seat_together(clients[at : at + 2], rated=True))[0] for at in (0, 2)]
    services.players[0].kill()
    for table in tables:
        await table.resign()
    await until_free(clients)
    packed = table_keys(tables[-1].id).archive
    await eventually(lambda: services.redis.keys(packed))
    assert await on_key(services.redis, "TTL", packed) == -1
    records = [await reader.get_record(each.id) for each in tables]
    await services.players[0].start()

    for table, record in zip(tables, records, strict=True):
        await until_only_in_the_archive(services, table.id)
        assert await reader.get_record(table.id) == record
    archive = await exits.enter_async_context(archive_client(services.players[0].address))

    async def fed():
        wanted = {each.id for each in tables}
        found = [each.match for each in await archive.results() if each.match.table.id in wanted]
        return len(found) >= len(wanted) and found

    assert sorted(ids_of(found := await eventually(fed))) == sorted(each.id for each in tables)
    assert [len(each.rating_changes) for each in found] == [2, 2]


async def test_a_match_stays_until_the_matchmaker_has_heard_of_it_too(
    brisk_services, guests, exits
):
    services, clients = brisk_services, await guests(brisk_services, 2)
    table, _ = await seat_together(clients)
    keys = table_keys(table.id)
    services.matchmakers[0].pause()
    exits.callback(services.matchmakers[0].resume)
    await table.resign()

    async def is_packed_and_confirmed():
        due = await on_key(services.redis, "ZSCORE", SHARD_KEYS[keys.shard].archive_outbox, keys.id)
        return due is None and await services.redis.keys(keys.archive)

    await eventually(is_packed_and_confirmed)
    assert await played(clients[0]) == 1
    assert await on_key(services.redis, "TTL", keys.archive) == -1
    services.matchmakers[0].resume()
    await until_free(clients)
    await until_only_in_the_archive(services, table.id)


async def test_a_load_test_expires_in_redis_and_is_not_archived(brisk_services, stub, exits):
    services, keys = brisk_services, table_keys(secrets.token_hex(12))
    tester = {"account_id": new_account(), "kind": account_pb2.ACCOUNT_KIND_LOAD_TEST}
    table = {"id": keys.id, "rules": {"variant": 1}, "players": [tester, {"computer": True}]}
    hosting = stub(hosting_pb2_grpc.HostingServiceStub, services.tables[0])
    service = bearer(token_for(Role.SERVICE))
    await hosting.CreateTable(hosting_pb2.CreateTableRequest(table=table), metadata=service)
    removal = {"account_id": tester["account_id"], "removal": game_pb2.REMOVAL_BANNED}
    request = hosting_pb2.RemovePlayerRequest(table_id=keys.id, **removal)
    await hosting.RemovePlayer(request, metadata=service)

    async def expires():
        return 0 < (await on_key(services.redis, "TTL", keys.archive) or 0) <= 3600

    await eventually(expires)
    lines = services.tables[0].output.splitlines()
    assert any("result delivered" in line and keys.id in line for line in lines)
    archive = await exits.enter_async_context(archive_client(services.players[0].address))
    with refused("TABLE_NOT_FOUND"):
        await archive.get(keys.id)


@pytest.mark.redis_layout
async def test_a_match_that_cannot_be_read_is_put_off_and_kept(brisk_services, exits):
    redis, keys = brisk_services.redis, table_keys("f" * 24)
    outbox = SHARD_KEYS[keys.shard].archive_outbox
    exits.push_async_callback(on_key, redis, "DEL", keys.log)
    exits.push_async_callback(on_key, redis, "ZREM", outbox, keys.id)
    await on_its_primary(redis, "RPUSH", keys.log, *rechained([b'\0\0\0\0\0{"format": 99}']))
    await on_its_primary(redis, "ZADD", outbox, 0, keys.id)

    async def is_put_off_for_longer_than_a_lease():
        return float(await on_key(redis, "ZSCORE", outbox, keys.id)) / 1000 > time.time() + 10

    await eventually(is_put_off_for_longer_than_a_lease)
    assert await on_key(redis, "LLEN", keys.log) == 1


@pytest.mark.redis_layout
async def test_an_export_has_each_match_since_a_time_once(brisk_services, guests, operator):
    admin, clients = await operator(brisk_services), await guests(brisk_services, 2)
    earlier = await resigned_match(clients)
    finished = (await anext(clients[0].history())).finished_at
    since = datetime.fromtimestamp(finished.ToMilliseconds() / 1000 + 0.002, UTC)
    later = await resigned_match(clients)
    await until_only_in_the_archive(brisk_services, earlier.id)
    ours = {earlier.id, later.id}

    async def exported(since):
        ids = [each["table_id"] async for each in admin.export_records(since)]
        return sorted(each for each in ids if each in ours)

    assert (await exported(None), await exported(since)) == (sorted(ours), [later.id])
