"""The table service, put together."""

from bura.internal.v1 import hosting_pb2
from bura.v1 import table_pb2
from bura_serving.peers import Peer
from bura_serving.redis.client import Redis
from bura_serving.rpc import Api
from bura_serving.tasks import Tasks
from bura_serving.tokens import Role, Tokens
from bura_table.computer import Computer
from bura_table.hosting_servicer import HostingServicer
from bura_table.referee import Referee
from bura_table.servicer import TableServicer
from bura_table.settings import TablePeers, TableSettings
from bura_table.store import TableStore
from bura_table.sweeper import Sweeper
from bura_table.tables import Tables


class TableService:
    def __init__(
        self, settings: TableSettings, peers: TablePeers, redis: Redis, tokens: Tokens
    ) -> None:
        self._redis = redis
        self._tasks = Tasks()
        self._coach = Peer(peers.coach_address, tokens, "table")
        self._matchmaker = Peer(peers.matchmaker_address, tokens, "table")
        store = TableStore(redis, settings)
        self._tables = Tables(store, self._tasks)
        referee = Referee(self._tables, store, Computer(self._coach), settings, self._tasks)
        self._tables.after_commit = referee.start_any_computer_turn
        self._sweeper = Sweeper(store, referee, self._matchmaker)
        self._servicer = TableServicer(self._tables)
        self.apis = [
            Api(table_pb2.DESCRIPTOR.services_by_name["TableService"], self._servicer, Role.PLAYER),
            Api(
                hosting_pb2.DESCRIPTOR.services_by_name["HostingService"],
                HostingServicer(self._tables),
                Role.SERVICE,
            ),
        ]

    @property
    def is_ready(self) -> bool:
        return self._redis.is_reachable

    async def start(self) -> None:
        self._sweeper.start()
        self._tasks.start(self._tables.keep_evicting())

    def drain(self) -> None:
        self._servicer.drain()

    async def stop(self) -> None:
        await self._sweeper.stop()
        await self._tasks.stop()
        await self._coach.close()
        await self._matchmaker.close()
