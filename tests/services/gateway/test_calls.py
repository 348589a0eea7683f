"""The public API through the gateway."""

import asyncio
import gzip
import json
from contextlib import aclosing

import httpx
import pytest
from google.rpc import error_details_pb2

from bura.internal.v1 import access_pb2, computer_pb2, hosting_pb2, results_pb2
from bura.v1 import admin_pb2, coach_pb2, game_pb2, refusal_pb2, table_pb2
from bura.v1.account_pb2 import ACCOUNT_KIND_REGISTERED
from bura_cli.hosting.children import free_port
from bura_rules.replay import replay
from bura_serving.auth.tokens import Identity, Role, Tokens
from tests.services.gateway.calling import END_OF_STREAM, detail
from tests.support.accounts import token_for
from tests.support.deployment import SECRET
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended

JSON = {"content-type": "application/json"}
BINARY = {"content-type": "application/proto"}
SIGN_IN = "AccountService/SignInAsGuest"


async def test_a_match_in_json(gateway):
    table_id = await gateway.open_table()
    async for view in gateway.watch(tableId=table_id):
        if view.get("legalMoves"):
            first = await gateway.move(table_id, view)
            assert await gateway.move(table_id, view) == first
    assert view == {"end": {}}
    record = await gateway.call("TableService/GetRecord", tableId=table_id)
    assert max(replay(json.loads(record["recordJson"])).match.score) >= 7


async def test_the_house_rules_are_listed_with_no_token(gateway):
    listed = await gateway.http.post("/api/bura.v1.MatchmakerService/ListHouseRules", json={})
    molodka = listed.json()["houseRules"][0]
    assert molodka["choices"][1] == {"value": "true", "rules": {"molodka": True}}


async def test_a_match_in_binary(gateway):
    table_id = await gateway.open_table()
    request = table_pb2.WatchTableRequest(subscription={"table_id": table_id}).SerializeToString()
    async for flags, data in gateway.frames("TableService/WatchTable", request, "proto"):
        if flags & END_OF_STREAM:
            break
        update = table_pb2.WatchTableResponse.FromString(data).update
        if update.WhichOneof("kind") in ("snapshot", "event"):
            view = getattr(update, update.WhichOneof("kind")).view
            if view.legal_moves:
                move = table_pb2.MakeMoveRequest(
                    table_id=table_id,
                    request_id=str(view.position.version),
                    expected_position=view.position,
                    move=view.legal_moves[0],
                )
                answer = await gateway.post(
                    "TableService/MakeMove", content=move.SerializeToString(), headers=BINARY
                )
                made = table_pb2.MakeMoveResponse.FromString(answer.content)
                assert made.position.version == view.position.version + 1
    assert (data, view.match_result.end) == (b"{}", game_pb2.MATCH_END_SCORE)


async def test_refusals_keep_their_reasons(gateway):
    response = await gateway.post("TableService/GetTable", {"tableId": "x"})
    error = response.json()
    assert (response.status_code, error["code"]) == (401, "unauthenticated")
    assert (detail(error).reason, detail(error).domain) == ("TOKEN_MISSING", "bura")
    assert detail(error, refusal_pb2.Refusal).message == error["message"]
    assert error["details"][0]["debug"]["reason"] == "TOKEN_MISSING"

    await gateway.sign_in()
    (only,) = [each async for each in gateway.watch(tableId="0" * 24)]
    assert detail(only["end"]["error"]).reason == "TABLE_NOT_FOUND"


async def test_bad_requests_name_their_cause(gateway):
    async def refused(status, method=SIGN_IN, **options):
        response = await gateway.post(method, **options)
        assert response.status_code == status, response.text
        return response.json()

    for body, headers, words in [
        (b'{"nmae": "Nino"}', JSON, "nmae"),
        (b'{"name": 5}', JSON, "name"),
        (b"{", JSON, "JSON"),
        (b"[" * 50_000, JSON, "SignInAsGuestRequest"),
        (b'{"\\ud800": 1}', JSON, "SignInAsGuestRequest"),
        (b"\xff\xfe", JSON, "utf-8"),
        (b"\xff\xfe", BINARY, "SignInAsGuestRequest"),
        (b"{}", JSON | {"authorization": b"Bearer \xff"}, "authorization header"),
    ]:
        error = await refused(400, content=body, headers=headers)
        assert detail(error).reason == "MALFORMED_REQUEST"
        assert words in error["message"]

    assert detail(await refused(429, request={"name": "x" * 70_000})).reason == "MESSAGE_TOO_LARGE"
    assert "larger" in (await refused(429, request={"name": "x" * 300_000}))["message"]
    assert "application/json" in (await refused(415, data={"name": "Nino"}))["message"]
    stream = await refused(415, "TableService/WatchTable", request={})
    assert "application/connect+json" in stream["message"]
    assert (await gateway.http.get(f"/api/bura.v1.{SIGN_IN}")).status_code == 405


async def test_admin_calls_are_relayed_only_with_a_staff_token_that_holds(gateway):
    member = Identity(Role.MODERATOR, "0" * 20, kind=ACCOUNT_KIND_REGISTERED)
    for token, status in (
        (Tokens(SECRET).issue(member, 60), 200),
        (Tokens("another secret entirely").issue(member, 60), 401),
        (Tokens(SECRET).issue(member._replace(role=Role.PLAYER), 60), 403),
        (token_for(Role.OPERATOR), 403),
        ("nonsense", 403),
    ):
        headers = {"authorization": f"Bearer {token}"}
        for path in ("AdminService/ListStaff", "TableAdminService/ListReports"):
            response = await gateway.http.post(f"/api/bura.v1.{path}", json={}, headers=headers)
            assert response.status_code == status, response.text
    assert "<title>Console" in (await gateway.http.get("/console")).text


async def test_only_public_calls_are_offered_with_the_console_off(start_gateway):
    gateway = await start_gateway(console=False)
    for page in ("/console", "/console.html", "/console/licenses.txt"):
        assert (await gateway.http.get(page)).status_code == 404
    closed = [
        f"{service.full_name}/{method.name}"
        for file in (access_pb2, admin_pb2, computer_pb2, hosting_pb2, results_pb2)
        for service in file.DESCRIPTOR.services_by_name.values()
        for method in service.methods
    ]
    assert len(closed) > 5
    closed += ["bura.v1.TournamentAdminService/ListAllTournaments"]
    assert (await gateway.post("TournamentService/GetTournament", {})).status_code == 401
    for path in [*closed, "bura.v1.TableService/Play", "grpc.health.v1.Health/Check"]:
        response = await gateway.http.post(f"/api/{path}", json={})
        assert (response.status_code, response.json()["code"]) == (404, "unimplemented"), path


async def test_a_dead_coach_stops_nothing_else_and_its_address_stays_private(start_gateway):
    port = free_port()
    gateway = await start_gateway(coach_address=f"127.0.0.1:{port}")
    await gateway.open_table()
    response = await gateway.post("CoachService/GetOdds", {"variant": "VARIANT_FIVE_CARD"})
    assert (response.status_code, response.json()["code"]) == (503, "unavailable")
    assert str(port) not in response.text
    assert (await gateway.http.get("/readyz")).status_code == 200


async def test_a_browser_that_goes_gives_up_its_stream(start_gateway):
    port = free_port()
    gateway = await start_gateway(metrics_port=port)
    table_id = await gateway.open_table()

    async def is_connected():
        table = await gateway.call("TableService/GetTable", tableId=table_id)
        return table["presence"]["seats"][0].get("connected", False)

    async def is_gone():
        return not await is_connected()

    async def metrics():
        async with httpx.AsyncClient(trust_env=False) as http:
            return (await http.get(f"http://127.0.0.1:{port}/metrics")).text

    request = json.dumps({"subscription": {"tableId": table_id}}).encode()
    async with aclosing(gateway.frames("TableService/WatchTable", request, "json")) as frames:
        await anext(frames)
        await eventually(is_connected)
        assert "bura_gateway_streams 1.0" in await metrics()
    await eventually(is_gone)
    assert "bura_gateway_streams 0.0" in await metrics()
    assert 'bura_gateway_calls_total{code="OK",method="PlayComputer"} 1.0' in await metrics()


async def test_limits_go_by_the_callers_address_and_not_by_what_it_claims(deploy, start_gateway):
    upstream = await deploy(sign_ups_per_hour=1, trusted_proxies="127.0.0.1")
    gateway = await start_gateway(upstream)

    async def sign_up(source, claimed):
        transport = httpx.AsyncHTTPTransport(local_address=source)
        async with httpx.AsyncClient(transport=transport, base_url=gateway.http.base_url) as http:
            headers = {"x-forwarded-for": claimed}
            return await http.post(f"/api/bura.v1.{SIGN_IN}", json={}, headers=headers)

    assert (await sign_up("127.0.0.2", "192.0.2.1")).status_code == 200
    error = (await sign_up("127.0.0.2", "192.0.2.2")).json()
    assert detail(error).reason == "TOO_MANY_SIGN_UPS"
    assert detail(error, error_details_pb2.RetryInfo).retry_delay.seconds > 0
    assert (await sign_up("127.0.0.3", "192.0.2.1")).status_code == 200
    # A trusted proxy in front of the gateway is believed.
    assert (await sign_up("127.0.0.1", "192.0.2.1")).status_code == 200
    assert (await sign_up("127.0.0.1", "192.0.2.2")).status_code == 200
    assert (await sign_up("127.0.0.1", "192.0.2.2")).status_code == 429


async def test_json_with_too_many_values_is_refused_unread_but_long_text_is_not(gateway):
    flood = await gateway.post("CoachService/Advise", {"view": {"cards": [{}] * 20_000}})
    assert detail(flood.json()).reason == "MESSAGE_TOO_LARGE"
    text = await gateway.post("CoachService/ReviewMatch", {"recordJson": '["",{},' * 4000})
    assert detail(text.json()).reason == "TOKEN_MISSING"


async def test_what_is_small_to_send_and_costly_to_read_is_refused(gateway):
    async def advise(body, codec="json"):
        headers = {"content-type": f"application/{codec}", "content-encoding": "gzip"}
        response = await gateway.post("CoachService/Advise", content=body, headers=headers)
        return detail(response.json()).reason

    await gateway.sign_in()
    cards = coach_pb2.AdviseRequest(view={"cards": [{}] * 87_000})
    for body, codec in [
        (gzip.compress(b'{"view":{"cards":[' + b"{}," * 87_000 + b"{}]}}"), "json"),
        (gzip.compress(cards.SerializeToString()), "proto"),
        (gzip.compress(b'""' * 100_000 + b"," * 3001), "json"),
        (gzip.compress(b" " * 1_000_000), "json"),
        (gzip.compress(b"") * 13_000, "proto"),
    ]:
        assert await advise(body, codec) == "MESSAGE_TOO_LARGE"
    assert await advise(gzip.compress(b'{"view"') + gzip.compress(b":1}")) == "MALFORMED_REQUEST"

    async def status(headers, body):
        reader, writer = await asyncio.open_connection("127.0.0.1", gateway.process.port)
        start = b"POST /api/bura.v1.MatchmakerService/GetActivity HTTP/1.1\r\nhost: x\r\n"
        writer.write(start + b"content-type: application/json\r\n" + headers + b"\r\n" + body)
        line = await reader.readline()
        writer.close()
        return int(line.split()[1])

    chunked, end = b"transfer-encoding: chunked\r\n", b"2\r\n{}\r\n0\r\n\r\n"
    assert await status(chunked, b"1\r\n \r\n" * 900 + end) == 200
    assert await status(chunked, b"1\r\n \r\n" * 1100 + end) == 400
    assert await status(chunked + b"a:b\r\n" * 3000, end) == 200
    assert await status(chunked + b"a:b\r\n" * 4000, end) == 400


async def test_a_burst_is_followed_by_a_heartbeat_that_the_table_did_not_send(gateway):
    table_id = await gateway.open_table()
    # The call's deadline comes before the table's own heartbeat, which is after 10 seconds.
    gateway.http.headers["connect-timeout-ms"] = "9000"
    request = json.dumps({"subscription": {"tableId": table_id}}).encode()
    async with aclosing(gateway.frames("TableService/WatchTable", request, "json")) as frames:
        async for _, data in frames:
            if json.loads(data) == {"update": {"heartbeat": {}}}:
                break
    assert b"heartbeat" in data
