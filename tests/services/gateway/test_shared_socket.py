"""Several streams on one WebSocket."""

import asyncio
import signal

import pytest

from bura_cli.hosting.children import free_port
from tests.services.gateway.sockets import VIEW, socket_to
from tests.support import inspected
from tests.support.deployment import target
from tests.support.processes import BURA, Process
from tests.support.scraping import metric
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


async def test_a_table_its_account_and_advice_share_one_socket(gateway):
    table_id = await gateway.open_table()
    async with socket_to(gateway) as socket:
        account = await socket.open(watchAccount={})
        table = await socket.open(play={"subscribe": {"tableId": table_id}})
        (seated,) = (await socket.next(account))["watchAccount"]["account"]["tables"]
        assert seated["table"]["id"] == table_id
        view = await socket.own_turn(table)
        coach = await socket.open(advice={"requestId": "a", "view": view})
        by_call = await gateway.call("CoachService/Advise", view=view)
        assert (await socket.next(coach))["advice"] == {"requestId": "a", **by_call}

        await socket.send(coach, advice={"requestId": "b", "view": view | {"seat": 3}})
        assert (await socket.next(coach))["advice"]["refusal"]["reason"] == "IMPOSSIBLE_VIEW"
        assert "advice" in await socket.advice(coach, "c")
        await socket.send(coach, end={})
        await socket.move(table, view)
        await socket.accepted(table)
        await gateway.call("TableService/Resign", tableId=table_id)
        assert await socket.next(table, lambda message: "end" in message) == {"end": {}}
        await socket.next(account, lambda message: message["watchAccount"] == {"account": {}})


async def test_a_refused_stream_ends_alone_and_a_bad_frame_ends_the_socket(gateway):
    await gateway.sign_in()
    async with socket_to(gateway) as socket:
        coach = await socket.open(advice={})
        for reason, opening in (
            ("TOKEN_INVALID", {"token": "made-up", "watchAccount": {}}),
            ("TOKEN_INVALID", {"token": "made-up", "advice": {"requestId": "a", "view": VIEW}}),
            ("MALFORMED_REQUEST", {"token": "ო", "watchAccount": {}}),
            ("MALFORMED_REQUEST", {"advice": {"requestId": "a" * 129}}),
            ("MALFORMED_REQUEST", {"end": {}}),
            ("MALFORMED_REQUEST", {"play": {"move": {}}}),
        ):
            assert (await socket.refusal(await socket.open(**opening)))["reason"] == reason
        await socket.send(account := await socket.open(watchAccount={}), play={})
        assert (await socket.refusal(account))["reason"] == "MALFORMED_REQUEST"
        *_, ninth = [await socket.open(watchAccount={}) for _ in range(8)]
        assert (await socket.refusal(ninth))["reason"] == "TOO_MANY_STREAMS"
        await socket.send(999, play={})
        assert "advice" in await socket.advice(coach, "a")

        await socket.send(0, play={})
        assert (await socket.refusal(0))["reason"] == "MALFORMED_REQUEST"
        await socket.connection.wait_closed()
        assert socket.connection.close_code == 4003


async def test_a_socket_is_told_of_a_drain_and_closed_once_it_has_no_stream(start_gateway, gateway):
    draining = await start_gateway()
    await asyncio.gather(draining.sign_in(), gateway.sign_in())
    async with socket_to(gateway) as idle, socket_to(draining) as socket:
        await idle.send(await idle.open(watchAccount={}), end={})
        await socket.next(await socket.open(watchAccount={}))
        assert await draining.process.stop() == 0
        assert (await socket.refusal(0))["reason"] == "DRAINING"
        await asyncio.wait_for(idle.connection.wait_closed(), 60)
        assert (socket.connection.close_code, idle.connection.close_code) == (4014, 1000)


async def test_coaches_share_the_open_sockets_and_losing_one_loses_no_advice(
    services, start_gateway, exits, tmp_path
):
    def coach():
        port, settings = free_port(), services.coaches[0].settings | {"metrics_port": free_port()}
        process = Process([BURA, "serve", "coach", "--port", port], tmp_path / f"{port}.log", port)
        process.settings = settings
        exits.callback(process.kill)
        return process

    async def streams_at(process):
        method = "bura.v1.CoachService.StreamAdvice"
        return await metric(process.settings["metrics_port"], "bura_open_streams", method=method)

    async def ask_all():
        answers = await asyncio.gather(*(socket.advice(1, str(next(ids))) for socket in sockets))
        assert all("advice" in answer for answer in answers), answers

    def waits(outcome):
        return metric(port, "bura_advice_wait_seconds_count", outcome=outcome)

    async def late_one_has_a_share():
        await ask_all()
        return 0 < await streams_at(late) < len(sockets)

    late, ids, sockets = coach(), iter(range(10**6)), []
    plain_list = target([*services.coaches, late]).removeprefix("ipv4:")
    gateway = await start_gateway(coach_address=plain_list, metrics_port=(port := free_port()))
    for _ in range(24):
        await gateway.sign_in()
        sockets.append(await exits.enter_async_context(socket_to(gateway)))
        await sockets[-1].open(advice={})
    await ask_all()

    await late.start()
    await eventually(late_one_has_a_share, 30)
    await asyncio.gather(ask_all(), late.stop(signal.SIGTERM))
    await ask_all()

    await late.start()
    await eventually(late_one_has_a_share, 30)
    late.pause()
    answered = await waits("answered")
    for socket in sockets:
        await socket.send(1, advice={"requestId": "overtaken", "view": VIEW})

    async def the_others_are_answered():
        return await waits("answered") > answered

    await eventually(the_others_are_answered)
    for socket in sockets:
        await socket.send(1, advice={"requestId": "last", "view": VIEW})
    await eventually(lambda: waits("abandoned"))  # The stalled coach itself can count nothing.
    late.kill()
    for socket in sockets:
        last = await socket.next(1, lambda message: message["advice"]["requestId"] == "last")
        assert "advice" in last["advice"]
    assert not await waits("unavailable")


async def test_with_no_coach_each_view_is_refused_and_the_stream_stays(start_gateway):
    gateway = await start_gateway(coach_address=f"127.0.0.1:{free_port()}")
    await gateway.sign_in()
    async with socket_to(gateway) as socket:
        coach = await socket.open(advice={})
        for request_id in "ab":
            refusal = (await socket.advice(coach, request_id))["refusal"]
            assert (refusal["requestId"], refusal["code"]) == (request_id, 14)


@pytest.mark.parametrize("ending", ["the socket", "each stream"])
async def test_ended_streams_are_freed_without_a_full_collection(start_gateway, ending):
    gateway = await start_gateway(program=inspected.PROGRAM)
    table_id = await gateway.open_table()

    async def have_gone():
        census = await inspected.census_of(gateway.process)
        garbage = census["old_garbage"]
        assert not [kind for kind in garbage if "bura" in kind or "grpc" in kind], garbage
        return not [
            kind for kind in census["alive"] if ".sockets.streams." in kind and "Stream" in kind
        ]

    async with socket_to(gateway) as socket:
        streams = [
            await socket.open(watchAccount={}),
            await socket.open(play={"subscribe": {"tableId": table_id}}),
            await socket.open(advice={"requestId": "a", "view": VIEW}),
        ]
        await asyncio.gather(*map(socket.next, streams))
        await inspected.census_of(gateway.process)  # Now their objects are old.
        if ending == "each stream":
            for stream in streams:
                await socket.send(stream, end={})
            await eventually(have_gone, 8)
    await eventually(have_gone)
