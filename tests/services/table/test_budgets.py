"""Who pays at a table, and what waits for a caller who is over their CPU budget."""

import asyncio

import grpc
import pytest

from bura.v1 import table_pb2 as api
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_client.errors import from_rpc_error
from tests.support.playing import bearer, leader_first, move_request, seat_together, view_where
from tests.support.processes import BURA

pytestmark = pytest.mark.extended

SMALL_BUDGET = ("env", "BURA_CPU_PER_ACCOUNT=0.002", BURA)
ENOUGH_FOR_A_MINUTES_DEBT = 1000


@pytest.fixture
async def site(deploy):
    return await deploy(table_program=SMALL_BUDGET, calls_per_second=5000)


@pytest.fixture
def service(site, stub):
    return stub(TableServiceStub, site.tables[0])


@pytest.fixture
def watch(service, exits):
    def start(client, table, **subscription):
        request = api.WatchTableRequest(subscription={"table_id": table.id, **subscription})
        stream = service.WatchTable(request, metadata=bearer(client))
        exits.callback(stream.cancel)
        return stream

    return start


async def outcome(call):
    try:
        await call
    except grpc.aio.AioRpcError as error:
        return from_rpc_error(error, "the table").reason
    return "OK"


async def next_of(kind, stream):
    while not (update := (await stream.read()).update).HasField(kind):
        pass
    return getattr(update, kind)


def illegal_move(table):
    request = move_request(table)
    request.expected_position.tag = "stale"
    return request


async def test_illegal_moves_are_charged_and_only_ones_own_seat_never_waits(
    site, guests, service, watch
):
    *clients, stranger = await guests(site, 3)
    own, heavy, theirs, rival = leader_first(await seat_together(clients), clients)
    elsewhere, dealt, metadata = await stranger.play_computer(), own.view.position, bearer(heavy)
    for _ in range(ENOUGH_FOR_A_MINUTES_DEBT):
        refused = service.MakeMove(illegal_move(own), metadata=metadata)
        assert await outcome(refused) == "STALE_POSITION"

    moved = await service.MakeMove(move_request(own), metadata=metadata)
    cheap = (await watch(heavy, own, resume_from=dealt).read()).update.snapshot
    assert (cheap.view.position, cheap.reset) == (moved.position, False)
    lost = await watch(heavy, own, resume_from={"version": 1, "tag": "lost"}).read()
    assert lost.update.snapshot.reset
    await service.Resign(api.ResignRequest(table_id=own.id), metadata=metadata)

    get, oversized = api.GetTableRequest(table_id=own.id), move_request(own)
    oversized.move.cards.extend(list(oversized.move.cards) * 1400)
    still_in_debt = [
        service.GetTable(get, metadata=metadata),
        service.MakeMove(oversized, metadata=metadata),
        service.Resign(api.ResignRequest(table_id=elsewhere.id), metadata=metadata),
        service.Resign(api.ResignRequest(table_id="0" * 24), metadata=metadata),
        watch(heavy, own, spectate=True).read(),
    ]
    assert await asyncio.gather(*map(outcome, still_in_debt)) == ["TOO_MANY_CALLS"] * 5
    assert await outcome(service.GetTable(get, metadata=bearer(rival))) == "OK"
    replayed = await watch(rival, theirs, resume_from=dealt, spectate=True).read()
    assert replayed.update.event.view.position == moved.position


async def test_a_streams_messages_hold_up_only_what_their_caller_merely_watches(
    site, guests, service, watch
):
    *clients, bystander = await guests(site, 3)
    own, heavy, theirs, _ = leader_first(await seat_together(clients), clients)
    spectating, spare = watch(heavy, own, spectate=True), watch(heavy, own)
    others = watch(bystander, own, spectate=True)
    for stream in (spectating, spare, others):
        await next_of("presence", stream)
    await next_of("presence", newer := watch(heavy, own))
    play = service.Play(metadata=bearer(heavy))
    await play.write(api.PlayRequest(subscribe={"table_id": own.id}))

    async def answer(move):
        await play.write(api.PlayRequest(move=move))
        while not (response := await play.read()).HasField("refusal"):
            if response.HasField("accepted"):
                return "OK"
        return response.refusal.reason

    for _ in range(ENOUGH_FOR_A_MINUTES_DEBT):
        assert await answer(illegal_move(own)) == "STALE_POSITION"
    held_up = [asyncio.create_task(next_of("event", each)) for each in (spectating, spare)]
    assert await answer(move_request(own)) == "OK"
    position = (await view_where(theirs, lambda view: view.legal_moves)).position
    for stream in (newer, others):
        assert (await next_of("event", stream)).view.position == position
    await service.GetTable(api.GetTableRequest(table_id=own.id), metadata=bearer(heavy))
    assert [each.cancel() for each in held_up] == [True, True]
    play.cancel()
