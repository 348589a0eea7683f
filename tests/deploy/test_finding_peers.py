"""A service whose name was missing from DNS for a while."""

import time
from itertools import pairwise

import grpc
import pytest
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from bura_serving.auth.channels import channel_to
from tests.deploy.dns import serving_names
from tests.support.waiting import eventually

pytestmark = pytest.mark.deploy


async def test_it_is_found_long_before_grpcs_own_backoff_would_look_again(exits):
    names = exits.enter_context(serving_names())
    server = grpc.aio.server()
    health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), server)
    port = server.add_insecure_port("127.3.0.1:0")
    await server.start()
    exits.push_async_callback(server.stop, 0)
    channels = channel_to(f"ours:{port}", None), grpc.aio.insecure_channel(f"plain:{port}")
    for channel in channels:
        exits.push_async_callback(channel.close)

    def answers_on(channel):
        check = health_pb2_grpc.HealthStub(channel).Check

        async def answers():
            return await check(health_pb2.HealthCheckRequest()).code() is grpc.StatusCode.OK

        return answers

    ours, plain = map(answers_on, channels)
    assert not any([await ours(), await plain()])

    def has_just_backed_off():
        gaps = [b - a for a, b in pairwise(names.asked_at["plain"])]
        return gaps and max(gaps) > 9 and time.monotonic() - names.asked_at["plain"][-1] > 0.5

    await eventually(has_just_backed_off, 120)
    names |= {"ours": ["127.3.0.1"], "plain": ["127.3.0.1"]}
    await eventually(ours)
    assert not await plain()
