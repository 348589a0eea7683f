"""Following one slow move, through the logs and a real OpenTelemetry collector."""

import asyncio
import json
import re

import grpc
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from bura_cli.hosting.children import free_port
from tests.services.gateway.sockets import VIEW, socket_to
from tests.support.processes import ROOT, Process, bura
from tests.support.waiting import eventually

pytestmark = pytest.mark.install

COLLECTOR = ROOT / ".tools" / "rotel" / "rotel" / "rotel-agent"


def parent(digit):
    return f"00-{digit * 32}-{'f' * 16}-01"


class Sink(trace_service_pb2_grpc.TraceServiceServicer):
    """Keeps the spans that the collector has taken and passed on."""

    def __init__(self):
        self.spans = []

    async def Export(self, request, context):  # noqa: N802
        for batch in request.resource_spans:
            service = values_of(batch.resource)["service.name"]
            self.spans += [(service, span) for scope in batch.scope_spans for span in scope.spans]
        return trace_service_pb2.ExportTraceServiceResponse()


def values_of(owner):
    return {each.key: each.value.string_value for each in owner.attributes}


def lines_of(process, event):
    lines = map(json.loads, process.output.splitlines())
    return [line for line in lines if line["event"] == event]


async def test_a_slow_move_is_in_the_logs_and_in_one_trace(
    deploy, start_gateway, exits, tmp_path, monkeypatch
):
    by_grpc, by_http, store = free_port(), free_port(), grpc.aio.server()
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(sink := Sink(), store)
    stored_at = f"http://127.0.0.1:{store.add_insecure_port('127.0.0.1:0')}"
    await store.start()
    exits.push_async_callback(store.stop, 0)
    command = [COLLECTOR, "start", "--otlp-exporter-endpoint", stored_at]
    command += ["--otlp-grpc-endpoint", f"127.0.0.1:{by_grpc}"]
    command += ["--otlp-http-endpoint", f"127.0.0.1:{by_http}"]
    exits.callback((await Process(command, tmp_path / "collector.log").start("Starting")).kill)
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "100")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{by_http}")
    services = await deploy(coaches=1)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{by_grpc}")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
    monkeypatch.setenv("OTEL_SERVICE_NAME", "front")
    gateway = await start_gateway(services)

    gateway.http.headers["traceparent"] = parent("1")
    table_id = await gateway.open_table()
    async with socket_to(gateway) as socket:
        table = await socket.open(play={"subscribe": {"tableId": table_id}})
        view = await socket.own_turn(table)
        coach = await socket.open(advice={"requestId": "a", "view": VIEW}, traceparent=parent("2"))
        await socket.next(coach)
        await services.redis.nodes[0].do("CLIENT", "PAUSE", 1600)
        await socket.move(table, view, "the slow one", traceparent=parent("3"))
        await socket.accepted(table)

    def steps_of(digit):
        spans = [
            (service, span) for service, span in sink.spans if span.trace_id.hex() == digit * 32
        ]
        names = {span.span_id: span.name for _, span in spans} | {b"\xff" * 8: "the caller"}
        return {(names.get(span.parent_span_id), service, span.name) for service, span in spans}

    sign_in, opening = (
        "bura.v1.AccountService.SignInAsGuest",
        "bura.v1.MatchmakerService.PlayComputer",
    )
    expected = {
        "1": {
            ("the caller", "front", sign_in),
            (sign_in, "bura-players", sign_in),
            (sign_in, "bura-players", "SQL write"),
            (opening, "bura-matchmaker", "book.lua"),
            (opening, "bura-table", "bura.internal.v1.HostingService.CreateTable"),
        },
        "2": {("advice", "bura-coach", "advice"), ("advice", "bura-coach", "search")},
        "3": {
            ("the caller", "front", "move"),
            ("move", "bura-table", "move"),
            ("move", "bura-table", "commit.lua"),
        },
    }
    for digit, steps in expected.items():
        await eventually(lambda d=digit, s=steps: s <= steps_of(d), 20)

    for process in (gateway.process, services.tables[0]):
        (line,) = lines_of(process, "slow move")
        assert (line["table_id"], line["request_id"]) == (table_id, "the slow one")
        assert (line["trace_id"], line["code"]) == ("3" * 32, "OK")
        assert line["account_id"]
        assert line["seconds"] > 1

    spans = [span for _, span in sink.spans]
    assert not re.search(f"RANK_|SUIT_|[♠♥♦♣]|Bearer|{re.escape(socket.token)}", str(spans))
    assert {key for span in spans for key in values_of(span)} <= {
        *("bura.table_id", "bura.account_id", "bura.request_id", "bura.code", "bura.reason"),
        *("db.system.name", "code.function.name"),
    }
    assert not any("ListRatedTables" in span.name or span.events for span in spans)


async def test_a_setting_that_it_cannot_follow_is_named(monkeypatch):
    monkeypatch.setenv("OTEL_TRACES_EXPORTER", "zipkin")
    result = await asyncio.to_thread(bura, "serve", "gateway", "--port", 0)
    assert result.returncode == 1
    assert "OTEL_TRACES_EXPORTER is otlp or none" in result.stderr
