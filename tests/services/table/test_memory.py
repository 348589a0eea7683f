"""A stream that has ended leaves nothing behind."""

from itertools import pairwise
from statistics import median

import pytest

from bura.v1 import table_pb2 as api
from bura.v1.table_pb2_grpc import TableServiceStub
from tests.support import inspected
from tests.support.deployment import deployed
from tests.support.inspected import census_of
from tests.support.playing import bearer, refused, seat_together
from tests.support.redis_servers import local_redis
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended

SUBSCRIBER = "bura_table.live.subscriber.Subscriber"


@pytest.fixture(scope="module")
async def services(tmp_path_factory):
    """With a table replica that tells what its memory holds."""
    folder = tmp_path_factory.mktemp("services")
    async with (
        local_redis("single", folder) as redis,
        deployed(
            folder, redis, coaches=0, table_program=inspected.PROGRAM, calls_per_second=5000
        ) as deployment,
    ):
        yield deployment


async def subscribed(service, client, table, spectate=False):
    stream = service.Play(metadata=bearer(client))
    await stream.write(api.PlayRequest(subscribe={"table_id": table.id, "spectate": spectate}))
    assert (await stream.read()).update.HasField("snapshot")
    return stream


async def read_to_end(stream):
    while await stream.read():
        pass


@pytest.mark.skipif(not inspected.HAS_MALLINFO, reason="It asks glibc what is allocated.")
async def test_streams_that_the_server_ends_leak_nothing_in_grpc(services, guests, stub):
    """A read that is cancelled leaks 96 bytes, where Python's own tools cannot see them."""
    clients = await guests(services, 2)
    table, _ = await seat_together(clients)
    await table.resign()
    service, streams = stub(TableServiceStub, services.tables[0]), 500

    async def allocated_after_more_streams():
        for _ in range(streams):
            await read_to_end(await subscribed(service, clients[0], table))
        return (await census_of(services.tables[0]))["malloc_bytes"]

    sizes = [await allocated_after_more_streams() for _ in range(6)]
    assert median(after - before for before, after in pairwise(sizes)) / streams < 48, sizes


@pytest.mark.parametrize("ending", ["resignation", "cancellation", "ban", "outage"])
async def test_an_ended_stream_is_freed_without_a_full_collection(
    services, deploy, guests, stub, operator, ending
):
    if ending == "outage":
        services = await deploy(table_program=inspected.PROGRAM)
    clients, process = await guests(services, 2), services.tables[0]
    tables = await seat_together(clients)
    for table in tables:
        await table.close()
    # A banned player's seat would get the match's end in place of the refusal.
    is_onlooker = ending == "ban"
    (reader,) = await guests(services, 1) if is_onlooker else clients[:1]
    stream = await subscribed(stub(TableServiceStub, process), reader, tables[0], is_onlooker)
    await stream.write(api.PlayRequest(move={"request_id": "x" * 70_000}))
    while (response := await stream.read()).HasField("update"):
        pass
    assert response.refusal.reason == "MESSAGE_TOO_LARGE"
    assert (await census_of(process))["alive"][SUBSCRIBER]  # Now its objects are old.

    if ending == "resignation":
        await tables[1].resign()
        await read_to_end(stream)
    elif ending == "cancellation":
        stream.cancel()
    elif ending == "ban":
        await (await operator(services)).set_ban(reader.credentials.account.id, reason="Rudeness.")
        with refused("ACCOUNT_BANNED"):
            await read_to_end(stream)
    else:
        services.redis.stop()
        with refused("STORAGE_UNAVAILABLE"):
            await read_to_end(stream)

    async def has_gone():
        census = await census_of(process)
        assert not [
            kind for kind in census["old_garbage"] if "bura_table" in kind or "grpc" in kind
        ], census["old_garbage"]
        return SUBSCRIBER not in census["alive"]

    await eventually(has_gone)
