"""The product on loopback: as `bura up` runs it, or with a process for each service."""

import json
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

import grpc
import pyqwest

from bura_cli.hosting.children import free_port
from bura_client import Client, connect
from tests.oidc.provider import Provider
from tests.support.deployment import SECRET, Deployment
from tests.support.processes import Process
from tests.support.redis_servers import DURABLE, local_redis
from tests.support.source_trees import SourceTree

_SERVICES = {
    "players": ("Account", "Standings", "Admin", "ArchiveAdmin"),
    "table": ("Table", "TableAdmin"),
    "coach": ("Coach", "Lesson", "Puzzle", "Replay", "Progress"),
}
_OWNERS = {f"{name}Service": owner for owner, names in _SERVICES.items() for name in names}
_SETTINGS = {
    "sign_ups_per_hour": 1_000_000,  # Every account here is made from one address.
    "challenge_seconds": 3600,  # So that an account's challenges stay at their limit.
    "trusted_proxies": "127.0.0.1",
}


class Stack(NamedTuple):
    folder: Path
    addresses: dict[str, str]
    """Of the matchmaker, table, coach and players services."""
    gateway: str
    processes: list[Any]
    redis: Any
    provider: Any
    """An OpenID Connect provider, which has yet to be started."""
    channels: dict[str, Any]
    http: pyqwest.Client

    @property
    def database(self) -> Path:
        return self.folder / "bura.sqlite"

    def channel_for(self, method: Any) -> Any:
        return self.channels[_OWNERS.get(method.containing_service.name, "matchmaker")]


def connect_to(addresses: dict[str, str]) -> AbstractAsyncContextManager[Client]:
    servers: Any = {f"{name}_server": address for name, address in addresses.items()}
    return connect(servers.pop("matchmaker_server"), **servers)


def add_stack_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--separate", action="store_true", help="a process for each service, in place of bura up"
    )
    parser.add_argument(
        "--source",
        type=lambda text: Path(text).resolve(),
        metavar="FOLDER",
        help="serve from this checkout of another commit",
    )


@asynccontextmanager
async def running_stack(
    is_separate: bool, source: Path | None, main: Sequence[str], **settings: object
) -> AsyncIterator[Stack]:
    """`main` is what Python runs as the bura command. Fails if a service has logged an error."""
    async with AsyncExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory()))
        redis = await exits.enter_async_context(local_redis("single", folder, settings=DURABLE))
        exits.callback((provider := Provider(folder)).kill)
        program = (*(SourceTree(source).python if source else [sys.executable]), *main)
        settings |= _SETTINGS | {"oidc_providers": json.dumps([provider.settings_as("club")])}
        layout = _separate if is_separate else _together
        addresses, gateway, processes = layout(folder, redis, program, settings)
        for process in processes:
            exits.callback(process.kill)
            await process.start()
        own_connection = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
        channels = {
            name: await exits.enter_async_context(grpc.aio.insecure_channel(each, own_connection))
            for name, each in addresses.items()
        }
        http: Any = pyqwest.HTTPTransport(enable_otel=False, pool_max_idle_per_host=64)
        client = pyqwest.Client(await exits.enter_async_context(http))
        yield Stack(
            folder, addresses, gateway, processes, redis.nodes[0], provider, channels, client
        )
        logged = [line for process in processes for line in process.output.splitlines()]
        if errors := [line for line in logged if '"level": "error"' in line or "Traceback" in line]:
            raise RuntimeError("A service logged an error:\n" + "\n".join(errors)[:6000])


_Layout = tuple[dict[str, str], str, list[Any]]


def _together(folder: Path, redis: Any, program: Any, settings: dict[str, object]) -> _Layout:
    port, http_port = free_port(), free_port()
    stores = {
        "redis_url": redis.url,
        "database_url": f"sqlite:///{folder}/bura.sqlite",
        "data": folder / "data",
    }
    command, given = [*program, "up", "--port", port], stores | settings
    up = Process(command, folder / "up.log", port, secret=SECRET, http_port=http_port, **given)
    return dict.fromkeys(["matchmaker", *_SERVICES], up.address), f"127.0.0.1:{http_port}", [up]


def _separate(folder: Path, redis: Any, program: Any, settings: dict[str, object]) -> _Layout:
    services, port = Deployment(folder, redis, program=program, **settings), free_port()
    command = [*program, "serve", "gateway", "--port", port]
    gateway = Process(command, folder / "gateway.log", port, **services.tables[0].settings)
    named = {
        "players": services.players[0],
        "matchmaker": services.matchmakers[0],
        "table": services.tables[0],
        "coach": services.coaches[0],
    }
    addresses = {name: process.address for name, process in named.items()}
    return addresses, gateway.address, [*named.values(), gateway]
