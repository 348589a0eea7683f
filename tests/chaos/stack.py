"""Every process of a chaos run, and the relays between them."""

import asyncio
import os
import re
import sys
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext

import bura_client
from bura_cli.hosting.children import free_port
from tests.chaos.browser import connect_as_browser
from tests.chaos.database_pair import database_pair
from tests.chaos.redis_route import route_to
from tests.support.deployment import SECRET, target
from tests.support.processes import BURA, ROOT, Process
from tests.support.proxy import Proxy
from tests.support.redis_servers import DURABLE, local_redis
from tests.support.waiting import eventually

RETRY_WINDOW = 10
"""Short, so that finished matches leave Redis among the faults."""
_START_TIMEOUT = 15
_PRESENCE_SECONDS = 5
_CLIENT_PATIENCE = 180
_NO_STORE = re.compile("Cannot reach Redis|Cannot use the database")
_REPLICAS = {"table": 3, "matchmaker": 2, "players": 2, "coach": 2, "gateway": 2}
_MINIMAL_REPLICAS = {"table": 1, "matchmaker": 1, "players": 1}


class Stack:
    def __init__(self, plan, folder, redis, database):
        self.redis, self.database = redis, database
        self._sqlite_url = f"sqlite:///{folder}/players.sqlite"
        counts = _MINIMAL_REPLICAS if plan.minimal else _REPLICAS
        self.replicas = {
            service: [_replica(plan, folder, service, number) for number in range(count)]
            for service, count in counts.items()
        }
        self.processes = [process for each in self.replicas.values() for process in each]
        self.routes = {}
        """By process, its own way to Redis."""
        self.database_relays = []
        """For each replica of players, one to each PostgreSQL server."""
        self.relays = []
        """Between the clients and each table replica."""
        self.delayed = set()
        """The processes whose writes to Redis are being kept back."""
        self.counts = Counter()

    async def start(self, exits):
        settings = {
            "secret": SECRET,
            "redis_wait_replicas": self.redis.replicas,
            "retry_window": RETRY_WINDOW,
            "start_timeout": _START_TIMEOUT,
            "presence_seconds": _PRESENCE_SECONDS,
            "sign_ups_per_hour": 10**6,
            "coach_workers": 1,
            "coach_address": f"127.0.0.1:{free_port()}",
        } | {f"{service}_address": target(each) for service, each in self.replicas.items()}
        for process in self.processes:
            process.settings = dict(settings)
            exits.callback(process.kill)
        for process in self.replicas["table"] + self.replicas["matchmaker"]:
            self.routes[process] = await exits.enter_async_context(route_to(self.redis))
            process.settings["redis_url"] = self.routes[process].url
        for process in self.replicas["table"]:
            self.relays.append(await exits.enter_async_context(Proxy(process.port)))
        for process in self.replicas["players"]:
            process.settings["database_url"] = await self._own_way_to_the_database(exits)
        await asyncio.gather(*map(start_supervised, self.processes))

    async def _own_way_to_the_database(self, exits):
        if not self.database:
            return self._sqlite_url
        relays = [await exits.enter_async_context(Proxy(s.port)) for s in self.database.servers]
        self.database_relays.append(tuple(relays))
        return self.database.url_through(relays)

    @property
    def database_url(self):
        return self.database.url if self.database else self._sqlite_url

    def sparing(self):
        """For a change to an account that no failover may lose: see `database_pair`."""
        return self.database.sparing() if self.database else nullcontext()

    def connect(self, as_browser=False, has_socket=False, matchmaker=None):
        if as_browser and "gateway" in self.replicas:
            return connect_as_browser(self.replicas["gateway"], _CLIENT_PATIENCE, has_socket)
        return bura_client.connect(
            target([matchmaker] if matchmaker else self.replicas["matchmaker"]),
            table_server=target(self.relays),
            players_server=target(self.replicas["players"]),
            patience=_CLIENT_PATIENCE,
        )

    @property
    def log_lines(self):
        return [
            (process.log.name, line)
            for process in self.processes
            for line in process.output.splitlines()
        ]


async def start_supervised(process):
    """A service that cannot reach its store exits, and is started again, as a supervisor would."""

    async def has_started():
        try:
            return await process.start()
        except AssertionError:
            if process.is_running or not _NO_STORE.search(process.output.splitlines()[-1]):
                raise
            return None

    await eventually(has_started, 180)


def _replica(plan, folder, service, number):
    program, name, port = (BURA,), f"{service}-{number}", free_port()
    if plan.without:
        path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        program = ("env", f"PYTHONPATH={path}", sys.executable, "-m", "tests.chaos.mutant")
        program += (plan.without,)
    return Process([*program, "serve", service, "--port", port], folder / f"{name}.log", port)


@asynccontextmanager
async def running(plan, folder):
    async with AsyncExitStack() as exits:
        redis = await exits.enter_async_context(
            local_redis(plan.layout, folder, tls=False, settings=DURABLE)
        )
        database = plan.postgresql and await exits.enter_async_context(database_pair(folder))
        stack = Stack(plan, folder, redis, database)
        await stack.start(exits)
        yield stack
