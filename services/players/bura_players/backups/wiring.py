"""Wires backups and restores."""

from collections.abc import Callable
from functools import partial

from bura.internal.v1 import backup_pb2
from bura_players.backups import dropped_guests, last_backup
from bura_players.backups.servicer import BackupServicer
from bura_players.backups.steps import keep_clearing
from bura_players.internal_api import internal_api
from bura_players.live_play import LivePlay
from bura_players.storage.database import Database
from bura_serving.runtime.tasks import Loop


class BackupsFeature:
    def __init__(
        self, database: Database, live_play: LivePlay, on_erased: Callable[[], None]
    ) -> None:
        self.apis = [internal_api(backup_pb2.DESCRIPTOR, BackupServicer(database, live_play))]
        self.loops: list[Loop] = [
            partial(keep_clearing, database, on_erased),
            partial(dropped_guests.keep_lapsing, database),
            partial(last_backup.keep_reporting, database),
        ]
