"""One account keeps a real coach's only worker busy for as long as another needs it."""

import asyncio
import json
from contextlib import asynccontextmanager

import grpc
import pytest

from bura.internal.v1.computer_pb2 import ChooseMoveRequest
from bura.internal.v1.computer_pb2_grpc import ComputerServiceStub
from bura.v1 import game_pb2 as game
from bura.v1.coach_pb2 import AdviseRequest, ReviewMatchRequest
from bura.v1.coach_pb2_grpc import CoachServiceStub
from bura_cli.hosting.children import free_port
from bura_rules.view import view_of
from bura_serving.auth.tokens import Role
from bura_wire.views import view_to_proto
from tests.services.coach.test_service import MATCH
from tests.support.accounts import token_for
from tests.support.games import written
from tests.support.playing import bearer, refused
from tests.support.processes import BURA, Process

PATIENCE = 60
DEALT = written("five-card", ["AS KS 9H 7D 6C", "QS JS 8H 8D 7C"], "JC")
VIEW = view_to_proto(view_of(DEALT, 0))


@pytest.fixture(scope="module")
async def channel(services, tmp_path_factory):
    port, log = free_port(), tmp_path_factory.mktemp("coach") / "coach.log"
    settings = services.coaches[0].settings | {"coach_workers": 1}
    coach = Process([BURA, "serve", "coach", "--port", port], log, port, **settings)
    try:
        await coach.start()
        async with grpc.aio.insecure_channel(coach.address) as channel:
            yield channel
    finally:
        coach.kill()
    assert "Traceback" not in coach.output


@asynccontextmanager
async def in_flight(count, method, request, caller):
    answered = asyncio.Event()

    async def keep_asking():
        while True:
            await method(request, metadata=bearer(caller), timeout=PATIENCE)
            answered.set()

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(keep_asking()) for _ in range(count)]
        await answered.wait()
        yield
        for task in tasks:
            task.cancel()


async def test_reviews_finish_while_another_account_floods_advice(services, guests, channel):
    heavy, light = await guests(services, 2)
    coach, first_hand = CoachServiceStub(channel), MATCH | {"hands": MATCH["hands"][:1]}
    request = ReviewMatchRequest(record_json=json.dumps(first_hand))
    async with in_flight(8, coach.Advise, AdviseRequest(view=VIEW), heavy):
        first, second = await asyncio.gather(
            *(coach.ReviewMatch(request, metadata=bearer(light), timeout=PATIENCE) for _ in "12")
        )
    assert first.complete
    assert first == second


async def test_advice_arrives_unchanged_while_another_plays_32_tables(services, guests, channel):
    heavy, light = await guests(services, 2)
    coach, choose = CoachServiceStub(channel), ComputerServiceStub(channel).ChooseMove
    undisturbed = await light.advise(VIEW, timeout=PATIENCE)
    move = ChooseMoveRequest(view=VIEW, level=game.LEVEL_STRONG)
    with refused("MALFORMED_REQUEST"):
        await choose(move, metadata=bearer(token_for(Role.SERVICE)))
    move.account_id = heavy.credentials.account.id
    async with in_flight(32, choose, move, token_for(Role.SERVICE)):
        for _ in range(6):
            asking = coach.Advise(
                AdviseRequest(view=VIEW), metadata=bearer(light), timeout=PATIENCE
            )
            assert (await asking).advice == undisturbed
