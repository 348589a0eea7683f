"""StreamAdvice, and the client's advisor."""

import asyncio

import grpc
import pytest

from bura.v1 import coach_pb2, coach_pb2_grpc
from bura_client import BuraError
from tests.services.coach.test_service import by_hand
from tests.support.playing import bearer, refused


async def test_the_last_view_is_answered_and_then_the_stream_ends(services, guests, stub):
    (client,) = await guests(services, 1)
    call = stub(coach_pb2_grpc.CoachServiceStub, services.coaches[0]).StreamAdvice(
        (coach_pb2.StreamAdviceRequest(request_id=str(n), view=by_hand()) for n in range(50)),
        metadata=bearer(client),
    )
    answers = [answer async for answer in call]
    assert len(answers) < 50
    assert (answers[-1].request_id, answers[-1].advice) == ("49", await client.advise(by_hand()))
    assert await call.code() is grpc.StatusCode.OK


@pytest.mark.parametrize("stream_seconds", [0, 20])
async def test_an_advisor_drops_what_is_overtaken_and_outlives_a_refusal(
    services, guests, stream_seconds
):
    (client,) = await guests(services, 1)
    view, other = by_hand(), by_hand(score=[9, 3])
    async with client.advisor(stream_seconds=stream_seconds) as advisor:
        older, newer = await asyncio.gather(
            advisor.advise(other, timeout=30),
            advisor.advise(view, timeout=30),
            return_exceptions=True,
        )
        assert isinstance(older, BuraError)
        assert (older.reason, newer) == ("VIEW_OVERTAKEN", await client.advise(view))
        with refused("IMPOSSIBLE_VIEW"):
            await advisor.advise(by_hand(seat=2))
        assert await advisor.advise(other) == await client.advise(other) != newer
