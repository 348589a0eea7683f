"""Wires backups and restores."""

from bura.internal.v1 import backup_pb2
from bura_players.backups.servicer import BackupServicer
from bura_players.internal_api import internal_api
from bura_players.storage.database import Database
from bura_serving.runtime.tasks import Loop


class BackupsFeature:
    def __init__(self, database: Database) -> None:
        self.apis = [internal_api(backup_pb2.DESCRIPTOR, BackupServicer(database))]
        self.loops: list[Loop] = []
