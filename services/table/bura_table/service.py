"""The table service, put together."""

from functools import partial

from bura.internal.v1 import hosting_pb2, table_data_pb2
from bura.v1 import admin_pb2, table_pb2
from bura_serving.auth.feed import fetch_from
from bura_serving.auth.tokens import Role
from bura_serving.calls.audit import AuditLog
from bura_serving.calls.rpc import Api
from bura_serving.redis.client import Redis
from bura_serving.runtime.tasks import Loop, Tasks
from bura_serving.server import Server
from bura_table import metrics
from bura_table.api.admin_servicer import TableAdminServicer
from bura_table.api.data_servicer import TableDataServicer
from bura_table.api.exporting import Exporter
from bura_table.api.hosting_servicer import HostingServicer
from bura_table.api.servicer import TableServicer
from bura_table.background.alerting import keep_sending_alerts
from bura_table.background.archiving import ArchiveConsumer
from bura_table.background.computer import Computer
from bura_table.background.erasing import Eraser
from bura_table.background.outbox import Outbox
from bura_table.background.referee import Referee
from bura_table.background.relay import Relay
from bura_table.background.sweeper import Sweeper
from bura_table.live.committer import Committer
from bura_table.live.damage import Quarantine
from bura_table.live.live_table import LiveTable
from bura_table.live.tables import Tables
from bura_table.live.turn_alerts import TurnAlerts
from bura_table.settings import TablePeers, TableSettings
from bura_table.storage.archived import Archive
from bura_table.storage.consumer_outbox import ConsumerOutbox
from bura_table.storage.finished import FinishedTables
from bura_table.storage.reports import Reports
from bura_table.storage.store import TableStore
from bura_table.storage.table_options import TableOptions


class TableService:
    def __init__(
        self, settings: TableSettings, peers: TablePeers, redis: Redis, server: Server
    ) -> None:
        self._redis = redis
        self._tasks = tasks = Tasks()
        computer = Computer(server.peer(peers.coach_address, "table"))
        matchmaker = server.peer(peers.matchmaker_address, "table")
        players = server.peer(peers.players_address, "table")
        server.follow_feed(fetch_from(players), redis.watch.check_store)
        archive, audit = Archive(players), AuditLog(redis, players)

        consumers = [ArchiveConsumer.name]
        store = TableStore(redis, consumers, claim_after=settings.claim_after)
        options, alerts = TableOptions(redis), TurnAlerts()
        finished, reports = FinishedTables(redis, store), Reports(players)
        committer, quarantine = Committer(store, settings), Quarantine(store)
        self._tables = tables = Tables(
            lambda table_id: LiveTable(
                table_id, store, archive, committer, quarantine, alerts, tasks
            )
        )
        redis.watch.on_restored(store.forget_clocks)
        redis.watch.on_restored(tables.distrust_caches)

        outbox = Outbox(store, matchmaker)
        referee = Referee(tables, finished, computer, outbox, settings, tasks)
        self._sweeper = Sweeper(store, referee, outbox)
        self._loops: list[Loop] = [
            partial(referee.keep_following_up, committer.follow_ups),
            partial(keep_sending_alerts, alerts, matchmaker),
            tables.keep_evicting,
            audit.keep_forwarding,
        ]
        referee.subscribe(self._relay_to(ArchiveConsumer(archive, finished), store, finished))

        self._servicer = TableServicer(tables, store, reports, options)
        exporter = Exporter(tables, finished, archive)
        self.apis = [
            Api(table_pb2.DESCRIPTOR.services_by_name["TableService"], self._servicer, Role.PLAYER),
            Api(
                admin_pb2.DESCRIPTOR.services_by_name["TableAdminService"],
                TableAdminServicer(tables, finished, reports, exporter, audit),
                Role.OPERATOR,
            ),
            Api(
                hosting_pb2.DESCRIPTOR.services_by_name["HostingService"],
                HostingServicer(tables, settings, server.lag, store, options),
                Role.SERVICE,
            ),
            Api(
                table_data_pb2.DESCRIPTOR.services_by_name["TableDataService"],
                TableDataServicer(Eraser(tables, finished, referee)),
                Role.SERVICE,
            ),
        ]

    @property
    def is_ready(self) -> bool:
        return self._redis.is_reachable

    async def start(self) -> None:
        self._sweeper.start()
        for loop in self._loops:
            self._tasks.keep_running(loop)

    def drain(self) -> None:
        self._servicer.drain()

    async def stop(self) -> None:
        await self._sweeper.stop()
        await self._tasks.stop()

    def _relay_to(
        self, archive: ArchiveConsumer, store: TableStore, finished: FinishedTables
    ) -> Relay:
        outbox = ConsumerOutbox(self._redis, store, archive.name)
        relay = Relay(archive, outbox, self._tables, store, self._tasks)
        self._loops.append(relay.keep_relaying)
        metrics.ARCHIVE_BACKLOG.set_function(lambda: relay.backlog)
        metrics.ARCHIVE_LAG.set_function(lambda: relay.seconds_away)
        return relay
