"""The table service, put together."""

from functools import partial

from bura.internal.v1 import hosting_pb2, table_data_pb2
from bura.v1 import admin_pb2, table_pb2
from bura_serving.auth.feed import fetch_from
from bura_serving.auth.tokens import Role
from bura_serving.calls.audit import AuditLog
from bura_serving.calls.rpc import Api
from bura_serving.language.blocked_words import BlockedWords
from bura_serving.redis.client import Redis
from bura_serving.runtime.tasks import Loop, Tasks
from bura_serving.server import Server
from bura_table import metrics
from bura_table.api.admin_servicer import TableAdminServicer
from bura_table.api.admission import Admission
from bura_table.api.data_servicer import TableDataServicer
from bura_table.api.exporting import Exporter
from bura_table.api.hosting_servicer import HostingServicer
from bura_table.api.servicer import TableServicer
from bura_table.background.alerting import keep_sending_alerts
from bura_table.background.archiving import ArchiveConsumer
from bura_table.background.computer import Computer
from bura_table.background.erasing import Eraser
from bura_table.background.referee import Referee
from bura_table.background.relay import Consumer, Relay
from bura_table.background.results import MatchmakerConsumer
from bura_table.background.sweeper import Sweeper
from bura_table.live.blocks import Blocks
from bura_table.live.committer import Committer
from bura_table.live.damage import Quarantine
from bura_table.live.live_table import LiveTable
from bura_table.live.tables import Tables
from bura_table.live.turn_alerts import TurnAlerts
from bura_table.settings import TablePeers, TableSettings
from bura_table.storage.archived import Archive
from bura_table.storage.consumer_outbox import ConsumerOutbox
from bura_table.storage.finished import FinishedTables
from bura_table.storage.losses import Losses
from bura_table.storage.reports import Reports
from bura_table.storage.revoked import StoredRevocations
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
        revocations, losses = StoredRevocations(redis), Losses(redis)
        options = TableOptions(redis)
        blocks = Blocks(players, options, redis.watch, tasks)
        readers = redis.watch.check_store, revocations.read, losses.remember, blocks.read
        blocked_words = BlockedWords.kept_by(players)
        feed = server.follow_feed(fetch_from(players), *readers, blocked_words.read)
        archive, audit = Archive(players), AuditLog(redis, players)

        store = TableStore(redis, claim_after=settings.claim_after, warn_after=settings.warn_after)
        alerts = TurnAlerts()
        finished, reports = FinishedTables(redis), Reports(players, redis.watch)
        committer, quarantine = Committer(store, settings), Quarantine(store)
        tables = Tables(
            lambda table_id: LiveTable(
                table_id, store, archive, committer, quarantine, alerts, tasks
            )
        )
        for forget in (store.forget_clocks, tables.distrust_caches, feed.start_over):
            redis.watch.on_restored(forget)

        eraser = Eraser(tables, finished, archive)
        consumers: list[Consumer] = [
            MatchmakerConsumer(matchmaker),
            ArchiveConsumer(archive, finished, eraser, redis.watch),
        ]
        relays = [
            Relay(each, ConsumerOutbox(redis, each.name), tables, tasks) for each in consumers
        ]
        to_matchmaker, to_archive = relays
        metrics.OUTBOX_LAG.set_function(lambda: to_matchmaker.seconds_away)
        metrics.ARCHIVE_BACKLOG.set_function(lambda: to_archive.backlog)
        metrics.ARCHIVE_LAG.set_function(lambda: to_archive.seconds_away)
        # A match is rated before its seats are freed, so that the next table has the new ratings.
        referee = Referee(tables, finished, computer, [to_archive, to_matchmaker], settings, tasks)
        self._sweeper = Sweeper(store, referee, relays)
        self._loops: list[Loop] = [
            partial(referee.keep_following_up, committer.follow_ups),
            partial(keep_sending_alerts, alerts, matchmaker),
            *(relay.keep_relaying for relay in relays),
            tables.keep_evicting,
            audit.keep_forwarding,
        ]

        admission = Admission(feed, revocations, losses)
        self._servicer = TableServicer(
            tables, store, reports, options, blocks, admission, blocked_words
        )
        exporter = Exporter(tables, finished, archive)
        self.apis = [
            Api(
                table_pb2.DESCRIPTOR.services_by_name["TableService"],
                self._servicer,
                Role.PLAYER,
                takes_expired_token=admission.takes_expired_token,
            ),
            Api(
                admin_pb2.DESCRIPTOR.services_by_name["TableAdminService"],
                TableAdminServicer(tables, finished, reports, exporter, audit),
                Role.OPERATOR,
            ),
            Api(
                hosting_pb2.DESCRIPTOR.services_by_name["HostingService"],
                HostingServicer(tables, settings, server.lag, options),
                Role.SERVICE,
            ),
            Api(
                table_data_pb2.DESCRIPTOR.services_by_name["TableDataService"],
                TableDataServicer(eraser),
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
