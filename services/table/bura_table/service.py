"""The table service, put together."""

from bura.internal.v1 import hosting_pb2
from bura.v1 import admin_pb2, table_pb2
from bura_serving.auth.revocations import fetch_from
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api
from bura_serving.redis.client import Redis
from bura_serving.runtime.tasks import Tasks
from bura_serving.server import Server
from bura_table.api.admin_servicer import TableAdminServicer
from bura_table.api.hosting_servicer import HostingServicer
from bura_table.api.servicer import TableServicer
from bura_table.background.computer import Computer
from bura_table.background.outbox import Outbox
from bura_table.background.referee import Referee
from bura_table.background.sweeper import Sweeper
from bura_table.live.committer import Committer
from bura_table.live.tables import Tables
from bura_table.settings import TablePeers, TableSettings
from bura_table.storage.reports import Reports
from bura_table.storage.store import TableStore


class TableService:
    def __init__(
        self, settings: TableSettings, peers: TablePeers, redis: Redis, server: Server
    ) -> None:
        self._redis = redis
        self._tasks = Tasks()
        computer = Computer(server.peer(peers.coach_address, "table"))
        matchmaker = server.peer(peers.matchmaker_address, "table")
        server.follow_revocations(fetch_from(matchmaker))
        store, reports = TableStore(redis), Reports(redis, settings.record_days)
        outbox = Outbox(store, matchmaker)
        self._committer = Committer(store, settings)
        self._tables = Tables(store, self._committer, self._tasks)
        self._referee = Referee(self._tables, store, computer, outbox, settings, self._tasks)
        self._sweeper = Sweeper(store, self._referee, outbox)
        self._servicer = TableServicer(self._tables, store, reports)
        self.apis = [
            Api(table_pb2.DESCRIPTOR.services_by_name["TableService"], self._servicer, Role.PLAYER),
            Api(
                admin_pb2.DESCRIPTOR.services_by_name["TableAdminService"],
                TableAdminServicer(self._tables, store, reports),
                Role.OPERATOR,
            ),
            Api(
                hosting_pb2.DESCRIPTOR.services_by_name["HostingService"],
                HostingServicer(self._tables, settings, server.lag),
                Role.SERVICE,
            ),
        ]

    @property
    def is_ready(self) -> bool:
        return self._redis.is_reachable

    async def start(self) -> None:
        self._sweeper.start()
        self._tasks.keep_running(
            lambda: self._referee.keep_following_up(self._committer.follow_ups)
        )
        self._tasks.keep_running(self._tables.keep_evicting)

    def drain(self) -> None:
        self._servicer.drain()

    async def stop(self) -> None:
        await self._sweeper.stop()
        await self._tasks.stop()
