"""Wires the archive's parts together."""

from bura.internal.v1 import archiving_pb2, tournament_data_pb2, trainer_data_pb2
from bura.v1 import archive_pb2
from bura_archive.api.admin_servicer import ArchiveAdminServicer
from bura_archive.api.backup_servicer import ArchiveBackupServicer
from bura_archive.api.servicer import ArchiveServicer
from bura_archive.api.tournament_servicer import TournamentDataServicer
from bura_archive.api.trainer_servicer import TrainerDataServicer
from bura_archive.background.group_commit import GroupCommit
from bura_archive.background.retention import keep_sweeping
from bura_archive.background.webhooks import WebhookSender, keep_counting, keep_handing_over
from bura_archive.domain.webhooks import parse_webhooks
from bura_archive.settings import MAX_MESSAGE_BYTES, ArchiveSettings, DatabaseSettings
from bura_archive.storage.database import Database
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api
from bura_serving.runtime.tasks import Tasks


class ArchiveService:
    def __init__(
        self, settings: ArchiveSettings, where: DatabaseSettings, shares_process: bool = False
    ) -> None:
        """A process that also holds tables stays ready without its database, as play goes on."""
        self._settings = settings
        self._shares_process = shares_process
        self._tasks = Tasks()
        self._webhooks = parse_webhooks(settings.webhook_urls.get_secret_value())
        database = self._database = Database(where.database_url.get_secret_value())
        self._group_commit = GroupCommit(database, [each.id for each in self._webhooks])
        self._admin = ArchiveAdminServicer(database, self._group_commit, self._webhooks)
        internal = archiving_pb2.DESCRIPTOR.services_by_name
        self.apis = [
            Api(
                internal["ArchiveService"],
                ArchiveServicer(database, self._group_commit, settings.retry_window),
                Role.SERVICE,
                max_message_bytes=MAX_MESSAGE_BYTES,
            ),
            Api(
                internal["ArchiveBackupService"],
                ArchiveBackupServicer(database),
                Role.SERVICE,
                max_message_bytes=MAX_MESSAGE_BYTES,
            ),
            Api(
                trainer_data_pb2.DESCRIPTOR.services_by_name["TrainerDataService"],
                TrainerDataServicer(database),
                Role.SERVICE,
                max_message_bytes=MAX_MESSAGE_BYTES,
            ),
            Api(
                tournament_data_pb2.DESCRIPTOR.services_by_name["TournamentDataService"],
                TournamentDataServicer(database),
                Role.SERVICE,
                max_message_bytes=MAX_MESSAGE_BYTES,
            ),
            Api(
                archive_pb2.DESCRIPTOR.services_by_name["ArchiveAdminService"],
                self._admin,
                Role.OPERATOR,
            ),
        ]

    @property
    def is_ready(self) -> bool:
        return self._shares_process or self._database.is_reachable

    async def start(self) -> None:
        database = self._database
        await database.open()
        self._tasks.keep_running(database.keep_probing)
        self._tasks.keep_running(self._group_commit.keep_storing)
        self._tasks.keep_running(lambda: keep_sweeping(database, self._settings.record_days))
        self._tasks.keep_running(lambda: keep_counting(database, self._webhooks))
        self._tasks.keep_running(lambda: keep_handing_over(database, self._webhooks))
        for webhook in self._webhooks:
            sender = WebhookSender(webhook, self._settings, database, self._group_commit)
            self._tasks.keep_running(sender.keep_sending)

    def drain(self) -> None:
        self._admin.is_draining = True

    async def stop(self) -> None:
        await self._tasks.stop()
        await self._database.close()
