from contextlib import asynccontextmanager

import httpx
import pytest

from bura_cli.hosting.children import free_port
from tests.services.gateway.calling import Caller
from tests.support.deployment import target
from tests.support.processes import BURA, Process


def check_logs_no_failure(process):
    assert '"level": "error"' not in process.output, process.output
    assert "Traceback" not in process.output, process.output


@asynccontextmanager
async def running_gateway(folder, upstream, program=(BURA,), **settings):
    port = free_port()
    addresses = {
        "matchmaker_address": target(upstream.matchmakers),
        "table_address": target(upstream.tables),
        "coach_address": upstream.coach_target,
        "players_address": target(upstream.players),
    }
    command = [*program, "serve", "gateway", "--port", port]
    process = Process(command, folder / f"gateway-{port}.log", port, **addresses | settings)
    try:
        yield await process.start()
    finally:
        process.kill()
    check_logs_no_failure(process)


@asynccontextmanager
async def caller_of(process):
    url = f"{'https' if 'tls_cert' in process.settings else 'http'}://{process.address}"
    async with httpx.AsyncClient(base_url=url, timeout=60, trust_env=False) as http:
        yield Caller(process, http)


@pytest.fixture
def start_gateway(exits, services, tmp_path):
    """Starts a gateway of the test's own, by default in front of the shared services."""

    async def start(upstream=services, **settings):
        process = await exits.enter_async_context(running_gateway(tmp_path, upstream, **settings))
        return await exits.enter_async_context(caller_of(process))

    return start


@pytest.fixture(scope="package")
async def shared_gateway(services, tmp_path_factory):
    async with running_gateway(tmp_path_factory.mktemp("gateway"), services) as process:
        yield process


@pytest.fixture
async def gateway(shared_gateway):
    """A new caller of the gateway that has the default settings."""
    async with caller_of(shared_gateway) as caller:
        yield caller
    check_logs_no_failure(shared_gateway)
