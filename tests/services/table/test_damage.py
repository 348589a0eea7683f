"""Stored data that this release cannot read stops only its own table."""

import resource
import socket
from functools import partial

import grpc
import psutil
import pytest

from bura.v1 import game_pb2 as game
from bura.v1 import table_pb2
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_client import BuraError
from bura_rules.replay import replay
from bura_table.domain.state import BODY_START, rechained
from bura_table.storage.keys import SHARD_KEYS, table_keys
from tests.services.table.seats import until_free
from tests.services.table.writing import on_its_primary
from tests.support.archives import archive_client
from tests.support.deployment import deployed
from tests.support.playing import (
    bearer,
    leader_first,
    plain_move,
    played,
    refused,
    resigned_match,
    seat_together,
)
from tests.support.redis_servers import local_redis
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
async def services(layout_name, tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")
    async with (
        local_redis(layout_name, folder) as redis,
        deployed(folder, redis, coaches=0, retry_window=0.1) as deployment,
    ):
        yield deployment


@pytest.fixture
def do(services):
    return partial(on_its_primary, services.redis)


@pytest.fixture
async def match(services, guests):
    """After its first move: the table, and its players."""
    clients = await guests(services, 2)
    tables = await seat_together(clients, rated=True)
    leader, *_ = leader_first(tables, clients)
    await leader.play(plain_move(leader.view))
    for table in tables:
        await table.close()
    return leader, clients


async def fall_due(services, table_id):
    """With a replica that has nothing cached."""
    keys = table_keys(table_id)
    services.tables[0].kill()
    await on_its_primary(services.redis, "ZADD", SHARD_KEYS[keys.shard].deadlines, 0, table_id)
    await services.tables[0].start()


async def until_archived(services, table_id):
    async with archive_client(services.players[0].address) as archive:
        await eventually(lambda: archive.get(table_id), ignoring=grpc.aio.AioRpcError)


async def exported(admin):
    skipped = []
    return [each["table_id"] async for each in admin.export_records(None, skipped.append)], skipped


@pytest.mark.redis_layout
async def test_a_corrupt_log_is_set_aside_and_frees_its_players(services, match, do, operator):
    (table, clients), admin = match, await operator(services)
    keys = table_keys(table.id)
    await do("LSET", keys.log, -1, b"neither a hash nor an event")
    damaged = await do("LRANGE", keys.log, 0, -1)
    await fall_due(services, table.id)

    await until_free(clients)
    assert await do("LRANGE", keys.damaged, 0, -1) == damaged
    assert 0 < await do("TTL", keys.damaged) <= 7 * 86_400
    assert "log set aside" in services.tables[0].output
    assert replay(await clients[0].get_record(table.id)).match.stop.reason.value == "cancelled"
    assert (await admin.end_table(table.id)).end == game.MATCH_END_CANCELLED
    assert table.id in (await exported(admin))[0]
    assert await played(clients[0]) == 0
    await until_archived(services, table.id)
    await clients[0].delete_account()
    assert not await services.redis.keys(keys.damaged)


@pytest.mark.parametrize("spoil", [("LSET", 0, b"no opening"), ("SET", b"not even a list")])
async def test_an_operator_ends_a_table_of_which_nothing_can_be_read(
    services, match, do, operator, spoil
):
    (table, clients), admin = match, await operator(services)
    services.tables[0].kill()
    await do(spoil[0], table_keys(table.id).log, *spoil[1:])
    await services.tables[0].start()

    assert (await admin.end_table(table.id)).end == game.MATCH_END_CANCELLED
    await until_free(clients)
    with refused("TABLE_DAMAGED"):
        await clients[0].get_record(table.id)
    assert table.id in (await exported(admin))[1]


async def test_a_corrupt_finished_match_does_not_stop_an_export(services, guests, do, operator):
    admin, clients = await operator(services), await guests(services, 2)
    sound = await resigned_match(clients)
    spoilt, _ = await seat_together(clients)
    services.players[0].kill()
    await spoilt.resign()
    packed = table_keys(spoilt.id).archive
    await eventually(lambda: services.redis.keys(packed))
    await do("SETRANGE", packed, 20, b"damage")
    await services.players[0].start()

    async def expires():
        return await do("TTL", packed) > 0

    await eventually(expires)
    records, skipped = await eventually(lambda: exported(admin), ignoring=BuraError)
    assert sound.id in records
    assert spoilt.id in set(skipped) - set(records)


async def test_a_later_releases_table_is_left_as_it_is(services, match, do, guests, stub):
    table, clients = match
    log = table_keys(table.id).log
    bodies = [entry[BODY_START:] for entry in await do("LRANGE", log, 0, -1)]
    later = list(rechained([*bodies, b"\xf0\0\0\0\0an event of a later kind"]))
    await do("DEL", log)
    await do("RPUSH", log, *later)
    await fall_due(services, table.id)

    await eventually(lambda: "a table has a later format" in services.tables[0].output)
    with refused("NEWER_FORMAT", "UNAVAILABLE"):
        await stub(TableServiceStub, services.tables[0]).GetTable(
            table_pb2.GetTableRequest(table_id=table.id), metadata=bearer(clients[0])
        )
    await resigned_match(await guests(services, 2))
    assert await do("LRANGE", log, 0, -1) == later
    assert [each.table_id for each in await clients[0].live_tables()] == [table.id]


async def test_a_lua_error_is_a_logged_bug(services, match, do, stub):
    table, clients = match
    await do("SET", chat := table_keys(table.id).chat, "not a hash")
    with refused("INTERNAL"):
        await stub(TableServiceStub, services.tables[0]).SendChat(
            table_pb2.SendChatRequest(table_id=table.id, text="hello"), metadata=bearer(clients[0])
        )
    await do("DEL", chat)
    await services.tables[0].stop()
    assert any(".lua: WRONGTYPE" in line for line in services.failures_logged)
    services.tables[0].log.write_text("")
    await services.tables[0].start()


async def test_running_out_of_descriptors_is_logged(services, exits):
    replica = services.matchmakers[0]
    process = psutil.Process(replica.popen.pid)
    usual = process.rlimit(resource.RLIMIT_NOFILE)
    exits.callback(process.rlimit, resource.RLIMIT_NOFILE, usual)
    process.rlimit(resource.RLIMIT_NOFILE, (process.num_fds() + 3, usual[1]))
    for _ in range(30):
        exits.enter_context(socket.create_connection(("127.0.0.1", replica.port)))
    await eventually(lambda: "out of file descriptors" in replica.output)
