import httpx
import pytest

from bura_cli.hosting.children import free_port
from tests.services.gateway.calling import Caller
from tests.support.deployment import target
from tests.support.processes import BURA, Process


@pytest.fixture
def start_gateway(exits, services, tmp_path):
    """Starts a gateway in front of the shared services, and checks that it logs no failure."""

    def finish(process):
        process.kill()
        assert '"level": "error"' not in process.output, process.output
        assert "Traceback" not in process.output, process.output

    async def start(upstream=services, **settings):
        port = free_port()
        addresses = {
            "matchmaker_address": target(upstream.matchmakers),
            "table_address": target(upstream.tables),
            "coach_address": upstream.coach_target,
        }
        command = [BURA, "serve", "gateway", "--port", port]
        process = Process(command, tmp_path / f"gateway-{port}.log", port, **addresses | settings)
        exits.callback(finish, process)
        await process.start()
        scheme = "https" if "tls_cert" in settings else "http"
        http = httpx.AsyncClient(
            base_url=f"{scheme}://{process.address}", timeout=60, trust_env=False
        )
        return Caller(process, await exits.enter_async_context(http))

    return start


@pytest.fixture
async def gateway(start_gateway):
    return await start_gateway()
