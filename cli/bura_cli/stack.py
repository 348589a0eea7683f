"""All the services in one process, behind one port. They still reach each other only by gRPC."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

from bura_cli.coach_loading import coach_service
from bura_cli.data_folder import holding, kept_secret, write_privately
from bura_cli.private_redis import PrivateRedis, private_redis
from bura_cli.setting_flags import read_settings
from bura_coach.settings import CoachPeers, CoachSettings
from bura_matchmaker.service import MatchmakerService
from bura_matchmaker.settings import MatchmakerPeers, MatchmakerSettings
from bura_serving.redis.client import Redis
from bura_serving.server import Server
from bura_serving.settings import RedisSettings, ServerSettings
from bura_table.service import TableService
from bura_table.settings import TablePeers, TableSettings


class Stack(NamedTuple):
    server: Server
    own_redis: PrivateRedis | None

    async def run_forever(self) -> None:
        while True:
            await asyncio.sleep(0.5)
            if self.own_redis:
                self.own_redis.check_alive()


@asynccontextmanager
async def stack(data: Path, given: Mapping[str, Any], durable: bool = True) -> AsyncIterator[Stack]:
    table_settings = read_settings(TableSettings, given)
    matchmaker_settings = read_settings(MatchmakerSettings, given)
    coach_settings = read_settings(CoachSettings, given)
    async with AsyncExitStack() as exits:
        exits.enter_context(holding(data))
        secret = given.get("secret") or kept_secret(data)
        server = Server(read_settings(ServerSettings, given, secret=secret), calls_itself=True)
        own_redis = None
        if not given.get("redis_url"):
            own_redis = await exits.enter_async_context(private_redis(data, durable))
        url = own_redis.url if own_redis else None
        redis = await Redis.connect(read_settings(RedisSettings, given, redis_url=url))
        exits.push_async_callback(redis.close)

        here = server.own_address
        table_peers = TablePeers(coach_address=here, matchmaker_address=here)
        exits.push_async_callback(server.stop)
        await server.start(
            [
                coach_service(coach_settings, CoachPeers(matchmaker_address=here), server),
                TableService(table_settings, table_peers, redis, server),
                MatchmakerService(
                    matchmaker_settings, MatchmakerPeers(table_address=here), redis, server
                ),
            ]
        )
        write_privately(data / "address", here + "\n")
        yield Stack(server, own_redis)
