"""Services' own TLS, their logs and their metrics."""

import asyncio
import json
import logging
import re
import secrets
import ssl

import grpc
import httpx
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families
from structlog.testing import capture_logs

from bura.v1.table_pb2_grpc import TableServiceStub
from bura_cli.hosting.children import free_port
from bura_client import BuraError, Unavailable
from bura_rules.cards import ALL_CARDS
from bura_rules.record import Origin
from bura_rules.variants import VARIANTS
from bura_serving import logs
from bura_serving.refusals import Reason
from tests.support.accounts import PASSWORD, unique_name
from tests.support.deployment import SECRET, Deployment
from tests.support.playing import bearer, move_request, play_out, refused, view_where
from tests.support.processes import ROOT, bura
from tests.support.redis_servers import local_redis
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
async def observed(tmp_path_factory):
    """Services that speak only TLS, with metrics, probe ports and the fullest logs."""
    folder, authority = tmp_path_factory.mktemp("observed"), trustme.CA()
    files = {name: folder / f"{name}.pem" for name in ("peer_ca", "tls_cert", "tls_key")}
    authority.cert_pem.write_to_path(files["peer_ca"])

    def renew():
        certificate = authority.issue_cert("127.0.0.1")
        certificate.private_key_pem.write_to_path(files["tls_key"])
        certificate.cert_chain_pems[0].write_to_path(files["tls_cert"])
        return files["tls_cert"].read_text()

    renew()
    async with local_redis("single", folder, settings=["maxmemory 100mb"]) as redis:
        deployment = Deployment(folder, redis, log_level="debug", **files)
        deployment.ca, deployment.renew = files["peer_ca"], renew
        deployment.tls = grpc.ssl_channel_credentials(deployment.ca.read_bytes())
        try:
            for process in deployment.processes:
                process.settings |= {"metrics_port": free_port(), "probe_port": free_port()}
            await asyncio.gather(*(process.start() for process in deployment.processes))
            yield deployment
        finally:
            for process in deployment.processes:
                process.kill()


@pytest.fixture(scope="module")
async def match(observed):
    """A whole match, with a sign-in, advice, and a move that is refused."""
    async with (
        observed.connect(tls=observed.tls) as client,
        grpc.aio.secure_channel(observed.tables[0].address, observed.tls) as channel,
    ):
        await client.register(unique_name(), PASSWORD)
        table = await client.play_computer("five-card", target=7, level="easy")
        view = await view_where(table, lambda view: view.legal_moves)
        await eventually(lambda: client.advise(view, timeout=30), ignoring=Unavailable)
        make_move = TableServiceStub(channel).MakeMove
        await make_move(move_request(table, request_id="first"), metadata=bearer(client))
        with refused("STALE_POSITION"):
            await make_move(move_request(table, request_id="late"), metadata=bearer(client))
        await play_out(table)
        table.record, table.credentials = await client.get_record(table.id), client.credentials
    return table


async def samples(process):
    async with httpx.AsyncClient(timeout=60, trust_env=False) as http:
        page = await http.get(f"http://127.0.0.1:{process.settings['metrics_port']}/metrics")
    families = text_string_to_metric_families(page.text)
    return [sample for family in families for sample in family.samples if "bura_" in sample.name]


async def total(process, name, **labels):
    found = [each for each in await samples(process) if labels.items() <= each.labels.items()]
    return sum(each.value for each in found if each.name == name)


async def health(port, service=""):
    async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
        request = health_pb2.HealthCheckRequest(service=service)
        answer = await health_pb2_grpc.HealthStub(channel).Check(request, timeout=30)
    return answer.status == answer.SERVING


async def test_services_and_the_command_speak_tls_and_probes_need_none(observed, match):
    assert await total(observed.tables[0], "bura_moves_total", origin="computer")
    for process in observed.processes:
        assert await health(process.settings["probe_port"])
        with pytest.raises(grpc.aio.AioRpcError, match="UNAVAILABLE"):
            await health(process.port)
    server = observed.players[0].address
    done = bura("admin", "tables", "--server", server, "--ca", observed.ca, secret=SECRET)
    assert "Live tables:" in done.stdout, done.stderr


async def test_a_renewed_certificate_is_served_without_a_restart(observed):
    renewed = ssl.PEM_cert_to_DER_cert(observed.renew())
    context = ssl.create_default_context(cafile=observed.ca)
    context.set_alpn_protocols(["h2"])
    _, writer = await asyncio.open_connection("127.0.0.1", observed.tables[0].port, ssl=context)
    assert writer.get_extra_info("ssl_object").getpeercert(binary_form=True) == renewed
    writer.close()


async def test_logs_are_json_with_ids_and_hold_no_token_or_card(observed, match):
    lines = [line for process in observed.processes for line in process.output.splitlines()]
    entries = [json.loads(line) for line in lines]
    assert all(entry.keys() >= {"event", "level", "timestamp"} for entry in entries)
    (late,) = [entry for entry in entries if entry.get("request_id") == "late"]
    assert (late["table_id"], late["reason"]) == (match.id, "STALE_POSITION")

    text = json.dumps(entries, ensure_ascii=False)
    private = [
        SECRET,
        PASSWORD,
        match.credentials.refresh_token,
        match.record["fair_deal"]["secret"],
    ]
    assert [each for each in private if each in text] == []
    assert not re.search(r"eyJ[\w-]+\.", text)  # How every access token starts.
    cards = "|".join(form for card in ALL_CARDS for form in (repr(card), card.pretty))
    assert not re.search(rf'[ "\[({{]({cards})[ ",\])}}]|SUIT_|RANK_', text)


async def test_metrics_count_a_match_and_no_caller_can_add_a_label(observed, match):
    (table,), (coach,) = observed.tables, observed.coaches
    async with (
        observed.connect(tls=observed.tls) as client,
        grpc.aio.secure_channel(table.address, observed.tls) as channel,
    ):
        await client.sign_in_as_guest()
        with pytest.raises(BuraError):
            await client.get_record(secrets.token_hex(12))
        with pytest.raises(grpc.aio.AioRpcError, match="UNIMPLEMENTED"):
            await channel.unary_unary("/bura.v1.TableService/MadeUp")(b"")

    protos = "".join(path.read_text() for path in (ROOT / "proto").rglob("*.proto"))
    allowed = {
        "method": set(re.findall(r"rpc (\w+)\(", protos)),
        "code": {code.name for code in grpc.StatusCode},
        "reason": {"", *(reason.name for reason in Reason)},
        "origin": {origin.value for origin in Origin},
        "work": {"computer_move", "advice", "review", "screening"},
        "kind": {"guest", "password", "provider", "backend"},
        "variant": set(VARIANTS),
        "has_winner": {"true", "false"},
        "seen_by": {"coach"},
        "outcome": {"answered", "abandoned", "unavailable"},
    }
    for process in observed.processes:
        for sample in await samples(process):
            for name in sample.labels.keys() - {"le"}:
                assert sample.labels[name].rpartition(".")[2] in allowed[name], sample

    moves = sum(len(hand["moves"]) for hand in match.record["hands"])
    assert await total(table, "bura_moves_total") == moves
    assert await total(table, "bura_calls_total", reason="STALE_POSITION") == 1
    assert await total(coach, "bura_coach_work_seconds_count", work="advice") == 1
    assert 0 < await total(table, "bura_redis_memory_ratio") < 0.5


async def test_without_redis_a_service_is_alive_but_not_ready(observed, match):
    (table,), (node,) = observed.tables, observed.redis.nodes
    port = table.settings["probe_port"]

    async def is_unready():
        return not await health(port)

    node.kill()
    await eventually(is_unready)
    assert await health(port, "liveness")
    assert await total(table, "bura_ready") == 0
    assert await total(table, "bura_redis_failures_total")
    await node.start()
    await eventually(lambda: health(port))


@pytest.mark.parametrize(
    ("operation", "level"), [("SendStatus", "debug"), ("SendMessage", "error")]
)
def test_a_caller_who_leaves_before_the_status_is_no_error(operation, level):
    error = RuntimeError(f'Failed "execute_batch": (<cygrpc.{operation}FromServerOperation>,)')
    record = logging.makeLogRecord(
        {"levelno": logging.ERROR, "exc_info": (RuntimeError, error, None)}
    )
    with capture_logs() as logged:
        logs._LibraryHandler().emit(record)
    assert [each["log_level"] for each in logged] == [level]
