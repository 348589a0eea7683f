"""The Sentinel overlay in use. The tests share a cluster, and those that restart it come last."""

import asyncio
import re
import shutil
import signal
import time
from contextlib import AsyncExitStack, ExitStack, suppress

import grpc
import httpx
import pytest
import yaml

from bura.v1 import coach_pb2, coach_pb2_grpc
from tests.deploy import prometheus
from tests.deploy.cluster import SERVICES, installed, measured
from tests.deploy.cpu_quota import limited_to
from tests.deploy.players import BrowserPlayer, IdlePlayers, crowd_on, play_over_grpc_and_http
from tests.deploy.policies import allows
from tests.deploy.routing import check_routes
from tests.deploy.tools import DEPLOY, MONITORING, output_of
from tests.support.playing import bearer, view_where
from tests.support.processes import BURA, clean_environment
from tests.support.waiting import eventually

pytestmark = pytest.mark.deploy

TRAEFIKS_USUAL_READ_TIMEOUT = 60
COACH_CORES = 0.1
"""Each coach is held to this, so that two have room on a busy machine, as on separate nodes."""


@pytest.fixture(scope="module")
async def webhook():
    async def receive(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
        server.heads.append(head)
        writer.write(b"HTTP/1.1 204 No Content\r\nconnection: close\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(receive, "127.0.0.1") as server:
        server.heads = []
        yield server


@pytest.fixture(scope="module")
async def cluster(tmp_path_factory, webhook):
    async with installed(
        "production-sentinel",
        tmp_path_factory.mktemp("production"),
        edit_secrets=lambda secrets: (
            f"{secrets}BURA_WEBHOOK_SECRET=whsec_{'A' * 43}=\n"
            f"BURA_WEBHOOK_URLS=http://127.0.0.1:{webhook.sockets[0].getsockname()[1]}\n"
        ),
    ) as cluster:
        yield cluster


@pytest.fixture(scope="module", autouse=True)
async def idle(cluster):
    async with AsyncExitStack() as exits:
        players = await IdlePlayers().sit_down(cluster.edge, exits)
        players.since = time.monotonic()
        yield players


async def test_one_address_serves_the_public_api_and_nothing_else(cluster, webhook):
    await play_over_grpc_and_http(cluster.edge)
    await check_routes(cluster.edge)
    edge = cluster.edge
    environment = clean_environment(secret=edge.secrets["BURA_SECRET"], ca=edge.certificate)
    listing = await output_of(BURA, "admin", "tables", "--server", edge.ADDRESS, env=environment)
    assert re.search(r"Live tables: [1-9]", listing)
    assert b"webhook-signature" in (await eventually(lambda: webhook.heads))[0].lower()


async def test_prometheus_has_data_for_every_query_and_the_policies_allow_the_traffic(cluster):
    scalers = [
        each
        for file in DEPLOY.glob("kubernetes/components/keda*/*scaler*.yaml")
        for each in yaml.safe_load_all(file.read_text())
        if each["kind"] == "ScaledObject"
    ]
    assert len(scalers) == 3
    waiting = {scaler["spec"]["triggers"][0]["metadata"]["query"] for scaler in scalers}
    waiting |= set(prometheus.dashboard_queries())
    # An alert may rightly have nothing to say, but whatever it reads must be there.
    rules = (MONITORING / "alerts.yaml").read_text()
    waiting |= set(re.findall(r"\b(?:bura|process|traefik)_\w+", rules))
    print(f"\n{len(waiting)} queries to answer.", end="")

    async def every_query_has_data():
        await browser.post("TableService/GetTable", {"tableId": "none"})
        await coached.advise(view)
        for query in list(waiting):
            if await prometheus.has_data(query):
                waiting.remove(query)
        await asyncio.sleep(1)
        return not waiting

    async with (
        crowd_on(cluster.edge, copies=1),
        cluster.edge.browser() as browser,
        cluster.edge.connect() as coached,
    ):
        await coached.sign_in_as_guest()
        view = await view_where(await coached.play_computer(), lambda view: view.legal_moves)
        with suppress(AssertionError):
            await eventually(every_query_has_data, 150)
        assert not waiting
        await _check_policies(cluster)
    assert await prometheus.ready_replicas() == {app: len(cluster.pods(app)) for app in SERVICES}
    assert await prometheus.has_data("max(bura_redis_replicas) == 2")
    assert await prometheus.has_data('count(up{job="edge"} == 1) == 2')
    (group,) = (await prometheus.ask("rules"))["groups"]
    assert {rule["health"] for rule in group["rules"]} == {"ok"}
    assert [rule["name"] for rule in group["rules"] if rule["state"] == "firing"] == []


async def test_port_80_redirects_but_for_the_route_that_cert_manager_adds(cluster):
    solver = ("ingress", "solver", "--rule=edge/healthz=gateway:http")
    await cluster.kubectl("create", *solver, "--annotation=kubernetes.io/ingress.class=bura")
    async with httpx.AsyncClient(base_url="http://edge:8000", trust_env=False) as http:

        async def is_solved():
            return (await http.get("/healthz")).text == "alive\n"

        await eventually(is_solved)
        for path in ("/", "/api/bura.v1.AccountService/SignIn"):
            assert (await http.post(path)).headers["location"] == f"https://edge{path}"


async def test_prometheus_may_find_the_kubelets_and_read_only_their_metrics(cluster):
    as_it = "--as=system:serviceaccount:bura:prometheus"

    async def may(*words):
        return not (await cluster.plane.try_kubectl("auth", "can-i", as_it, *words)).returncode

    assert await may("watch", "nodes")
    assert await may("get", "nodes", "--subresource=metrics")
    assert not await may("get", "nodes", "--subresource=proxy")


async def test_the_scheduled_backup_reaches_the_players_service(cluster):
    assert "Saved" in await cluster.run_job("backup")
    await eventually(
        lambda: prometheus.has_data("min(bura_last_backup_seconds{service='players'}) > 0")
    )


async def _check_policies(cluster):
    policies = (await cluster.plane.get("networkpolicies", "apis/networking.k8s.io/v1"))["items"]
    by_address, seen = {pod.address: pod for pod in cluster.pods()}, set()
    for pod in cluster.pods():
        for connection in pod.container.process.net_connections("tcp"):
            address = connection.raddr and connection.raddr.ip.removeprefix("::ffff:")
            if target := by_address.get(address):
                seen.add((pod.app, target.app))
                assert allows(policies, pod.labels, target.labels, connection.raddr.port)
    assert {
        ("edge", "table"),
        ("table", "sentinel"),
        ("gateway", "table"),
        ("redis", "redis"),
        ("table", "players"),
        ("matchmaker", "players"),
        ("players", "postgres"),
    } <= seen


@pytest.mark.release
async def test_another_coach_takes_a_share_and_leaves_without_losing_a_call(cluster, exits):
    client = await exits.enter_async_context(cluster.edge.connect())
    await client.sign_in_as_guest()
    table = await client.play_computer("five-card", level="easy")
    request = coach_pb2.AdviseRequest(view=await view_where(table, lambda view: view.legal_moves))
    coach = coach_pb2_grpc.CoachServiceStub(await exits.enter_async_context(cluster.edge.channel()))
    browser = await exits.enter_async_context(cluster.edge.browser())
    await browser.sign_in()
    answers, failures, is_asking = [], [], True

    async def keep_asking():
        while is_asking:
            try:
                answers.append(await coach.Advise(request, metadata=bearer(client), timeout=60))
            except grpc.aio.AioRpcError as error:
                failures.append(error)
            await asyncio.sleep(0.1)  # Keeps all of them within one account's rate limit.

    async def advice_a_second():
        with ExitStack() as limits:
            for pod in cluster.pods("coach"):
                limits.enter_context(limited_to(COACH_CORES, pod.container.process))
            await asyncio.sleep(2)
            before, began = len(answers), time.monotonic()
            await asyncio.sleep(10)
            return (len(answers) - before) / (time.monotonic() - began)

    async def has_answered(pod, calls):
        return await measured(pod, "bura_coach_work_seconds_count", work="advice") >= calls

    async def other_services_have_found(pod):
        await browser.call("CoachService/GetOdds", variant="VARIANT_THREE_CARD")
        await play_over_grpc_and_http(cluster.edge)
        return all(
            [
                await measured(pod, "bura_calls_total", method=method, code="OK")
                for method in (
                    "bura.v1.CoachService.GetOdds",
                    "bura.internal.v1.ComputerService.ChooseMove",
                )
            ]
        )

    (first,) = cluster.pods("coach")
    async with asyncio.TaskGroup() as group:
        for _ in range(16):
            group.create_task(keep_asking())
        with_one = await advice_a_second()
        with limited_to(COACH_CORES, first.container.process):
            await cluster.kubectl("scale", "deployment/coach", "--replicas=2")
            await cluster.settled()
        (second,) = set(cluster.pods("coach")) - {first}
        await eventually(lambda: has_answered(second, 1))
        with_two = await advice_a_second()
        await eventually(lambda: has_answered(second, 20))
        await eventually(lambda: other_services_have_found(second), 120)
        await cluster.kubectl("scale", "deployment/coach", "--replicas=1")
        await cluster.settled()
        is_asking = False
    print(
        f"\nAdvice a second, at {COACH_CORES} cores a coach: {with_one:.1f} from one, "
        f"{with_two:.1f} from two. {len(failures)} of {len(answers)} calls were lost.",
        end="",
    )
    assert failures == []
    assert all(answer.HasField("advice") for answer in answers)


@pytest.mark.release
async def test_idle_streams_stay_open(idle):
    await eventually(lambda: time.monotonic() - idle.since > TRAEFIKS_USUAL_READ_TIMEOUT + 5, 90)
    assert idle.reconnections == [0, 0, 0]
    assert all(table.is_connected for table in idle.tables.values())


@pytest.mark.release
async def test_no_player_sees_a_rolling_restart_though_dns_is_cached(cluster, idle, exits):
    cluster.names.cache_seconds = 30
    exits.callback(setattr, cluster.names, "cache_seconds", 0)
    apps = (*SERVICES, "edge")
    before = cluster.pods(*apps)
    async with crowd_on(cluster.edge) as crowd, cluster.edge.browser() as browser:
        player = BrowserPlayer(browser)
        await player.sit_down(exits)
        restarted, failures = False, []

        async def keep_calling():
            """Unlike a player, it repeats nothing. Each call is one between our own services."""
            while not restarted:
                with suppress(httpx.TransportError):
                    for method in ("MatchmakerService/GetActivity", "TableService/GetTable"):
                        response = await browser.post(method, {})
                        if response.status_code == 503 and "DRAINING" not in response.text:
                            failures.append(response.text)
                await asyncio.sleep(0.2)

        calling = asyncio.create_task(keep_calling())
        browsing = asyncio.create_task(player.finish(lambda: 0.02 if restarted else 1))
        await cluster.kubectl("rollout", "restart", *(f"deployment/{app}" for app in apps))
        await cluster.settled()
        restarted = True
        await asyncio.gather(browsing, calling)
    print(f"\nAcross a rolling restart, {crowd}.", end="")
    assert failures == []
    assert all(pod.is_gone for pod in before)
    assert min(idle.reconnections) > 0
    await idle.finish()


@pytest.mark.release
async def test_no_move_is_lost_as_redis_restarts_or_its_primary_loses_its_volume(cluster):
    async def primary():
        for pod in cluster.pods("redis"):
            role = pod.container.beside(["redis-cli", "-h", pod.address, "role"])
            if (await output_of(*role)).startswith("master"):
                return pod
        raise AssertionError("there is no primary")

    before = cluster.pods("redis", "sentinel")
    async with crowd_on(cluster.edge, copies=1) as crowd:
        await cluster.kubectl("rollout", "restart", "statefulset/redis", "statefulset/sentinel")
        await cluster.settled()
        assert all(pod.is_gone for pod in before)
        await crowd.plays_on()

        lost = await primary()
        lost.container.signal(signal.SIGKILL)
        shutil.rmtree(cluster.folder / "pods" / f"data-{lost.name}" / "appendonlydir")
        await eventually(lambda: not lost.is_ready)
        await cluster.settled()
        assert await primary() is not lost
    print(f"\nAcross Redis's restart and failover, {crowd}.", end="")
