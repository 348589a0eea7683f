"""A stack for load tests: each service in a process of its own, on a Redis that syncs its AOF."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from bura_cli.hosting.children import free_port, last_line, start_child, stop_child
from bura_cli.hosting.private_redis import PrivateRedis, private_redis
from bura_loadtest.meters import Meter
from bura_loadtest.plan import Target
from bura_serving.auth.tokens import Identity, Role, Tokens
from bura_serving.errors import CannotStart

_TOKEN_SECONDS = 30 * 86_400
_UNLIMITED = 10**9
_NOT_INHERITED = (
    "HOST",
    "PORT",
    "PROBE_PORT",
    "TLS_CERT",
    "TLS_KEY",
    "PEER_CA",
    "REDIS_WAIT_REPLICAS",
)


class ServiceProcess:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.port = free_port()
        self.metrics_port = free_port()
        self.log = folder / f"{name}-{self.port}.log"
        self.environment: dict[str, str] = {}
        self.process: subprocess.Popen[bytes] | None = None

    async def start(self) -> None:
        ports = ["--port", str(self.port), "--metrics-port", str(self.metrics_port)]
        command = [sys.executable, "-m", "bura_cli", "serve", self.name, *ports]
        self.process = start_child(command, self.log, self.environment)
        while b"ready on" not in self.log.read_bytes():
            if self.process.poll() is not None:
                cause = last_line(self.log)
                with suppress(ValueError):
                    cause = json.loads(cause)["event"]
                raise CannotStart(f"The {self.name} did not start: {cause}")
            await asyncio.sleep(0.02)

    def stop(self) -> None:
        if self.process:
            self.process.kill()  # Its data is thrown away, so it has nothing to drain for.
            stop_child(self.process)


class SeparateStack(NamedTuple):
    target: Target
    redis: PrivateRedis
    matchmaker: ServiceProcess
    tables: list[ServiceProcess]
    coaches: list[ServiceProcess]
    players: ServiceProcess
    gateways: list[ServiceProcess]

    @property
    def meters(self) -> list[Meter]:
        services = [*self.gateways, *self.tables, *self.coaches, self.matchmaker, self.players]
        return [
            *(Meter(s.name, f"http://127.0.0.1:{s.metrics_port}/metrics") for s in services),
            Meter("redis", self.redis.url),
        ]


def address_of(services: list[ServiceProcess]) -> str:
    return "ipv4:" + ",".join(f"127.0.0.1:{service.port}" for service in services)


@asynccontextmanager
async def separate_stack(
    tables: int = 1,
    coaches: int = 1,
    settings: Mapping[str, object] | None = None,
    *,
    gateway: bool = False,
    ordinary_guests: bool = False,
) -> AsyncIterator[SeparateStack]:
    """Its services take other BURA_* settings from the environment.

    Its database is SQLite, unless `settings` gives a `database_url`. With `ordinary_guests` the
    tester's results are counted, as players' are.
    """
    async with AsyncExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory(prefix="bura-loadtest-")))
        redis = await exits.enter_async_context(private_redis(folder))
        matchmaker, secret = ServiceProcess("matchmaker", folder), secrets.token_hex(32)
        table_replicas = [ServiceProcess("table", folder) for _ in range(tables)]
        coach_replicas = [ServiceProcess("coach", folder) for _ in range(coaches)]
        players = ServiceProcess("players", folder)
        gateways = [ServiceProcess("gateway", folder)] if gateway else []
        target = Target(
            server=address_of([matchmaker]),
            table_servers=[address_of([replica]) for replica in table_replicas],
            coach_server=address_of(coach_replicas or [ServiceProcess("coach", folder)]),
            players_server=address_of([players]),
            token=Tokens(secret).issue(Identity(Role.LOAD_TESTER, "loadtest"), _TOKEN_SECONDS),
            gateway=f"http://127.0.0.1:{gateways[0].port}" if gateways else "",
            ordinary_guests=ordinary_guests,
        )
        own = {
            "secret": secret,
            "redis_url": redis.url,
            "matchmaker_address": target.server,
            "table_address": address_of(table_replicas),
            "coach_address": target.coach_server,
            "players_address": target.players_server,
            "database_url": f"sqlite:///{quote(str(folder / 'bura.sqlite'))}",
            **({"sign_ups_per_hour": _UNLIMITED} if ordinary_guests else {}),
            **(settings or {}),
        }
        environment = {
            name: value
            for name, value in os.environ.items()
            if not (name.startswith("BURA_") and name.removeprefix("BURA_") in _NOT_INHERITED)
        } | {f"BURA_{name.upper()}": str(value) for name, value in own.items()}
        services = [matchmaker, *table_replicas, *coach_replicas, players, *gateways]
        for service in services:
            service.environment = environment
            exits.callback(service.stop)
        await asyncio.gather(*(service.start() for service in services))
        yield SeparateStack(
            target, redis, matchmaker, table_replicas, coach_replicas, players, gateways
        )
