"""The services as separate processes."""

import asyncio
from contextlib import asynccontextmanager

import bura_client
from bura_cli.hosting.children import free_port
from tests.support.processes import BURA, Process

SECRET = "only for tests, never for play"


def target(processes):
    return "ipv4:" + ",".join(process.address for process in processes)


class Deployment:
    def __init__(
        self,
        folder,
        redis,
        tables=1,
        matchmakers=1,
        coaches=1,
        players=1,
        players_program=None,
        program=(BURA,),
        table_program=None,
        **settings,
    ):
        self.redis = redis
        folder.mkdir(parents=True, exist_ok=True)

        def several(name, count, program=program):
            ports = [free_port() for _ in range(count)]
            command = [*program, "serve", name, "--port"]
            return [
                Process([*command, port], folder / f"{name}-{port}.log", port) for port in ports
            ]

        self.tables = several("table", tables, table_program or program)
        self.matchmakers = several("matchmaker", matchmakers)
        self.coaches = several("coach", coaches)
        self.players = several("players", players, players_program or program)
        self.processes = self.tables + self.matchmakers + self.coaches + self.players
        self.coach_target = target(self.coaches) if coaches else f"127.0.0.1:{free_port()}"
        shared = {
            "secret": SECRET,
            "settled_days": 0,
            "redis_url": redis.url,
            "redis_wait_replicas": redis.replicas,
            "table_address": target(self.tables),
            "matchmaker_address": target(self.matchmakers),
            "coach_address": self.coach_target,
            "players_address": target(self.players),
            "database_url": f"sqlite:///{folder}/bura.sqlite",
        }
        for process in self.processes:
            process.settings = shared | settings

    def connect(self, replica=None, **options):
        """To every table replica, or to just one."""
        tables = target(self.tables if replica is None else [self.tables[replica]])
        options = {
            "table_server": tables,
            "coach_server": self.coach_target,
            "players_server": target(self.players),
            "patience": 60,
        } | options
        return bura_client.connect(target(self.matchmakers), **options)

    @property
    def failures_logged(self):
        lines = [line for process in self.processes for line in process.output.splitlines()]
        return [line for line in lines if '"level": "error"' in line or "Traceback" in line]


@asynccontextmanager
async def deployed(folder, redis, **options):
    deployment = Deployment(folder, redis, **options)
    try:
        await asyncio.gather(*(process.start() for process in deployment.processes))
        yield deployment
    finally:
        for process in deployment.processes:
            process.kill()
    assert not deployment.failures_logged, "\n".join(deployment.failures_logged)[:6000]
