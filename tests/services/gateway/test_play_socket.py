"""Play on a WebSocket."""

import asyncio
import json
import signal

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from bura.v1 import game_pb2
from bura.v1.table_pb2 import PlayRequest, PlayResponse
from bura_cli.hosting.children import free_port
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended

JSON = ["bura.v1.json"]


def dial(gateway, **options):
    return connect(f"ws://{gateway.process.address}/api/play", proxy=None, **options)


async def subscribe(socket, gateway, table_id, **subscription):
    await socket.send(gateway.http.headers["authorization"])
    request = PlayRequest(subscribe={"table_id": table_id, **subscription})
    await socket.send(request.SerializeToString())


def view_in(response):
    kind = response.update.WhichOneof("kind")
    return getattr(response.update, kind).view if kind in ("snapshot", "event") else None


async def own_turn(socket):
    while not (
        (view := view_in(PlayResponse.FromString(await socket.recv()))) and view.legal_moves
    ):
        pass
    return view


async def outcome(socket):
    while not (response := PlayResponse.FromString(await socket.recv())).WhichOneof("outcome"):
        pass
    return response


def move_from(view):
    move = {
        "request_id": str(view.position.version),
        "expected_position": view.position,
        "move": view.legal_moves[0],
    }
    return PlayRequest(move=move).SerializeToString()


async def last_frames(socket):
    frames = []
    with pytest.raises(ConnectionClosed):
        while True:
            frames.append(await socket.recv())
    return frames


async def last_refusal(socket):
    responses = [PlayResponse.FromString(frame) for frame in await last_frames(socket)]
    assert [each.HasField("refusal") for each in responses].count(True) == 1
    refusal = responses[-1].refusal
    assert (socket.close_code, socket.close_reason) == (4000 + refusal.code, refusal.reason)
    return refusal


async def test_a_match_in_binary(gateway):
    table_id = await gateway.open_table()
    moves = accepted = 0
    async with dial(gateway) as socket:
        await subscribe(socket, gateway, table_id)
        async for frame in socket:
            response = PlayResponse.FromString(frame)
            accepted += response.HasField("accepted")
            if view := view_in(response):
                last = view
                if view.legal_moves:
                    moves += 1
                    await socket.send(move_from(view))
    assert (socket.close_code, last.match_result.end) == (1000, game_pb2.MATCH_END_SCORE)
    assert accepted == moves > 0


async def test_a_match_in_json(gateway):
    table_id = await gateway.open_table()
    async with dial(gateway, subprotocols=["chat", *JSON]) as socket:
        await socket.send(gateway.http.headers["authorization"])
        await socket.send(json.dumps({"subscribe": {"tableId": table_id}}))
        async for frame in socket:
            assert isinstance(frame, str)
            update = json.loads(frame).get("update", {})
            if change := update.get("snapshot") or update.get("event"):
                view = change["view"]
                if moves := view.get("legalMoves"):
                    move = {"requestId": str(view["position"]["version"]), "move": moves[0]}
                    await socket.send(
                        json.dumps({"move": move | {"expectedPosition": view["position"]}})
                    )
    assert (socket.subprotocol, socket.close_code) == (JSON[0], 1000)
    assert view["matchResult"]["end"] == "MATCH_END_SCORE"


async def test_a_refused_move_leaves_the_socket_open(gateway):
    table_id = await gateway.open_table()
    async with dial(gateway, subprotocols=["bura.v1.proto"]) as socket:
        await subscribe(socket, gateway, table_id)
        view = await own_turn(socket)
        too_large = PlayRequest(move={"table_id": "x" * 70_000}).SerializeToString()
        for frame, reason in [(b"\xff", "MALFORMED_REQUEST"), (too_large, "MESSAGE_TOO_LARGE")]:
            await socket.send(frame)
            assert (await outcome(socket)).refusal.reason == reason
        await socket.send(move_from(view))
        assert (await outcome(socket)).accepted.position.version == view.position.version + 1


async def test_a_refusal_that_ends_the_stream_is_its_last_frame(gateway):
    await gateway.sign_in()
    token = gateway.http.headers["authorization"]
    nowhere = PlayRequest(subscribe={"table_id": "0" * 24}).SerializeToString()
    for frames, reason in [
        ([nowhere], "TOKEN_MISSING"),
        ([token.removeprefix("Bearer ")], "TOKEN_MISSING"),
        (["Bearer ბურა"], "MALFORMED_REQUEST"),
        (["Bearer " + "x" * 3000], "MALFORMED_REQUEST"),
        (["Bearer wrong"], "TOKEN_INVALID"),
        ([token, "{}"], "MALFORMED_REQUEST"),
        ([token, b""], "MALFORMED_REQUEST"),
        ([token, nowhere], "TABLE_NOT_FOUND"),
    ]:
        async with dial(gateway) as socket:
            for frame in frames:
                await socket.send(frame)
            assert (await last_refusal(socket)).reason == reason

    async with dial(gateway, subprotocols=JSON) as socket:
        await socket.send(token)
        await socket.send('{"subscribe": {"tabelId": "x"}}')
        (last,) = await last_frames(socket)
        assert "tabelId" in json.loads(last)["refusal"]["message"]


async def test_the_reason_survives_a_subscription_that_crosses_it(gateway):
    async def reason(turns):
        async with dial(gateway) as socket:
            await socket.send("Bearer wrong")
            for _ in range(turns):
                socket.protocol.send_binary(b"\n\x00")
            socket.send_data()
            return (await last_refusal(socket)).reason

    for _ in range(10):
        assert set(await asyncio.gather(*map(reason, range(20)))) == {"TOKEN_INVALID"}


async def test_an_unreachable_table_service_keeps_its_address_private(start_gateway):
    port = free_port()
    gateway = await start_gateway(table_address=f"127.0.0.1:{port}")
    async with dial(gateway) as socket:
        await socket.send("Bearer any")
        refusal = await last_refusal(socket)
    assert (refusal.reason, socket.close_code) == ("TABLES_UNAVAILABLE", 4014)
    assert str(port) not in refusal.message


async def test_only_its_own_page_and_allowed_origins_may_connect(start_gateway):
    gateway = await start_gateway(allowed_origins="https://friend.example")
    for origin in ("https://friend.example", f"http://{gateway.process.address}"):
        async with dial(gateway, origin=origin) as socket:
            assert socket.response.status_code == 101
    for options, status, words in [
        ({"origin": "https://friend.example.test"}, 403, b"BURA_ALLOWED_ORIGINS"),
        ({"origin": "http://127.0.0.1"}, 403, b"BURA_ALLOWED_ORIGINS"),
        ({"origin": "null"}, 403, b"BURA_ALLOWED_ORIGINS"),
        ({"subprotocols": ["chat"]}, 400, b"bura.v1.json"),
    ]:
        with pytest.raises(InvalidStatus) as refused:
            await dial(gateway, **options)
        assert refused.value.response.status_code == status
        assert words in refused.value.response.body


async def test_sockets_are_limited_and_one_that_never_signs_in_is_closed(start_gateway):
    gateway = await start_gateway(http_connections=3)
    table_id = await gateway.open_table()
    async with dial(gateway) as playing, dial(gateway) as silent:
        await subscribe(playing, gateway, table_id)
        view = await own_turn(playing)
        with pytest.raises(InvalidStatus) as refused:
            await dial(gateway)
        assert refused.value.response.status_code == 503
        assert (await last_refusal(silent)).reason == "TOKEN_MISSING"
        await playing.send(move_from(view))
        assert (await outcome(playing)).HasField("accepted")


async def test_floods_and_broken_frames_close_the_socket(gateway):
    def frame(first_byte, payload=b""):
        return bytes([first_byte, 0x80 | len(payload)]) + bytes(4) + payload

    for data, code in [
        (frame(0x89) * 1500, 1008),  # Pings.
        (frame(0x02) + frame(0x00) * 1500, 1008),  # Fragments.
        (frame(0x81, b"\xff"), 1007),
        (b"\x82\xff" + (300_000).to_bytes(8) + bytes(4), 1009),
    ]:
        async with dial(gateway) as socket:
            socket.transport.write(data)
            await last_frames(socket)
            assert socket.close_code == code


async def test_a_socket_that_goes_gives_up_its_stream(start_gateway):
    port = free_port()
    gateway = await start_gateway(metrics_port=port)
    table_id = await gateway.open_table()

    async def is_gone():
        table = await gateway.call("TableService/GetTable", tableId=table_id)
        return not table["presence"]["seats"][0].get("connected")

    async def metrics():
        async with httpx.AsyncClient(trust_env=False) as http:
            return (await http.get(f"http://127.0.0.1:{port}/metrics")).text

    socket = await dial(gateway)
    await subscribe(socket, gateway, table_id)
    await own_turn(socket)
    assert not await is_gone()
    assert "bura_gateway_streams 1.0" in await metrics()
    socket.transport.abort()
    await eventually(is_gone)
    assert "bura_gateway_streams 0.0" in await metrics()
    assert 'bura_gateway_calls_total{code="CANCELED",method="Play"} 1.0' in await metrics()


async def test_a_draining_gateway_hands_its_sockets_to_another(start_gateway):
    leaving, staying = await asyncio.gather(start_gateway(), start_gateway())
    table_id = await leaving.open_table()
    async with dial(leaving) as socket, dial(leaving) as silent:
        await subscribe(socket, leaving, table_id)
        view = await own_turn(socket)
        await socket.send(move_from(view))
        first = await outcome(socket)
        leaving.process.popen.send_signal(signal.SIGTERM)
        assert (await last_refusal(socket)).reason == "DRAINING"
        await silent.wait_closed()
    await eventually(lambda: not leaving.process.is_running)
    assert leaving.process.popen.returncode == 0

    async with dial(staying) as socket:
        await subscribe(socket, leaving, table_id, resume_from=view.position)
        resumed = view_in(PlayResponse.FromString(await socket.recv()))
        assert resumed.position == first.accepted.position
        await socket.send(move_from(view))
        assert (await outcome(socket)).accepted == first.accepted


async def test_a_stopping_tables_refusal_is_passed_on_once(deploy, start_gateway):
    upstream = await deploy()
    gateway = await start_gateway(upstream)
    table_id = await gateway.open_table()
    async with dial(gateway) as socket:
        await subscribe(socket, gateway, table_id)
        await own_turn(socket)
        for table in upstream.tables:
            table.popen.send_signal(signal.SIGTERM)
        assert (await last_refusal(socket)).reason == "DRAINING"


async def test_the_gateway_does_not_buffer_for_a_socket_that_is_not_read(gateway):
    table_id = await gateway.open_table()
    async with dial(gateway, max_queue=1) as socket:
        await subscribe(socket, gateway, table_id)
        await own_turn(socket)
        echoed = PlayRequest(move={"request_id": "x" * 60_000}).SerializeToString()
        for _ in range(900):
            await socket.send(echoed)
        frames = await last_frames(socket)
    assert len(frames) < 900 - 128
    assert PlayResponse.FromString(frames[-1]).refusal.reason == "READER_TOO_SLOW"
