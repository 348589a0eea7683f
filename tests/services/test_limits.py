import asyncio

import pytest

from bura.v1 import coach_pb2, matchmaker_pb2, table_pb2
from bura.v1.coach_pb2_grpc import CoachServiceStub
from bura.v1.matchmaker_pb2_grpc import MatchmakerServiceStub
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_client import BuraError
from tests.support.playing import bearer, refused, view_where
from tests.support.waiting import eventually


async def test_each_limit_refuses_with_a_delay_and_then_recovers(deploy, guests, stub):
    services = await deploy(
        coaches=1,
        tables_per_account=2,
        streams_per_account=2,
        calls_per_second=20,
        coach_workers=1,
        coach_queue=1,
    )
    client, other = await guests(services, 2)
    tables = [await client.play_computer("five-card") for _ in range(2)]
    table_service = stub(TableServiceStub, services.tables[0])

    with refused("TOO_MANY_TABLES", "RESOURCE_EXHAUSTED"):
        request = matchmaker_pb2.PlayComputerRequest(rules={"variant": 1})
        await stub(MatchmakerServiceStub, services.matchmakers[0]).PlayComputer(
            request, metadata=bearer(client)
        )
    with refused("TOO_MANY_TABLES"):
        await client.find_match()
    with refused("TOO_MANY_STREAMS", "RESOURCE_EXHAUSTED"):
        watch = table_pb2.WatchTableRequest(subscription={"table_id": tables[0].id})
        await table_service.WatchTable(watch, metadata=bearer(client)).read()

    view = await view_where(tables[0], lambda view: view.legal_moves)
    coach = stub(CoachServiceStub, services.coaches[0])
    asked = [
        coach.Advise(coach_pb2.AdviseRequest(view=view), metadata=bearer(client)) for _ in range(30)
    ]
    answers = await asyncio.gather(*asked, return_exceptions=True)
    assert any(isinstance(answer, coach_pb2.AdviseResponse) for answer in answers)
    with refused("COACH_FULL", "RESOURCE_EXHAUSTED"):
        raise next(answer for answer in answers if isinstance(answer, Exception))

    get = table_pb2.GetTableRequest(table_id=tables[0].id)
    with refused("TOO_MANY_CALLS", "RESOURCE_EXHAUSTED"):
        for _ in range(2000):
            await table_service.GetTable(get, metadata=bearer(client))
    assert await other.play_computer()

    await tables[0].resign()  # The client waits out the delay by itself.
    assert await eventually(client.play_computer, ignoring=BuraError)


@pytest.mark.parametrize("name", ["x" * 41, "a\x1b[2Jb", "\u202egnp.exe"])
async def test_a_bad_name_is_refused(services, name):
    async with services.connect() as client:
        with refused("INVALID_NAME", "INVALID_ARGUMENT"):
            await client.sign_in_as_guest(name)


@pytest.mark.parametrize(
    ("given", "kept"), [("  ნინო\n ბ ", "ნინო ბ"), ("", "Guest"), ('{a}|"[b]\\', '{a}|"[b]\\')]
)
async def test_a_name_stays_text(services, given, kept):
    async with services.connect() as client:
        assert (await client.sign_in_as_guest(given)).name == kept
        assert (await client.play_computer()).info.players[0].name == kept


@pytest.mark.parametrize(
    "terms", [{"target": 22}, {"pace": 11}, {"clock": (0.5, 0)}, {"clock": (5, 9999)}]
)
async def test_bad_terms_are_refused(services, guests, terms):
    (client,) = await guests(services, 1)
    with refused("INVALID_TERMS", "INVALID_ARGUMENT"):
        await client.play_computer(**terms)
    assert await client.live_tables() == []


async def test_a_full_replica_does_not_stop_one_with_room(deploy, guests):
    services = await deploy(tables=2)
    full = services.tables[0]
    await full.stop()
    full.settings = full.settings | {"max_tables": 1, "log_level": "debug"}
    await full.start()
    (client,) = await guests(services, 1, replica=0)

    async def has_refused():
        await (await client.play_computer()).resign()
        return "SERVICE_FULL" in full.output

    await client.play_computer()
    await eventually(has_refused)
