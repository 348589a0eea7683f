"""Wires finished matches: their arrival, the stream of results, and webhooks."""

from functools import partial

from bura.internal.v1 import archiving_pb2
from bura.v1 import archive_pb2
from bura_players.internal_api import internal_api
from bura_players.matches.admin_servicer import ArchiveAdminServicer
from bura_players.matches.group_commit import GroupCommit
from bura_players.matches.servicer import ArchiveServicer
from bura_players.matches.settings import MatchSettings
from bura_players.matches.webhook_sender import WebhookSender, keep_counting, keep_handing_over
from bura_players.matches.webhooks import parse_webhooks
from bura_players.storage.database import Database
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api
from bura_serving.runtime.tasks import Loop


class MatchesFeature:
    def __init__(self, database: Database, settings: MatchSettings) -> None:
        webhooks = parse_webhooks(settings.webhook_urls.get_secret_value())
        commits = GroupCommit(database, [each.id for each in webhooks])
        self._admin = ArchiveAdminServicer(database, commits, webhooks)
        arrivals = ArchiveServicer(database, commits, settings.retry_window)
        admin_service = archive_pb2.DESCRIPTOR.services_by_name["ArchiveAdminService"]
        self.apis = [
            internal_api(archiving_pb2.DESCRIPTOR, arrivals),
            Api(admin_service, self._admin, Role.OPERATOR),
        ]
        self.loops: list[Loop] = [
            commits.keep_storing,
            partial(keep_counting, database, webhooks),
            partial(keep_handing_over, database, webhooks),
            *(WebhookSender(each, settings, database, commits).keep_sending for each in webhooks),
        ]

    def drain(self) -> None:
        self._admin.is_draining = True
