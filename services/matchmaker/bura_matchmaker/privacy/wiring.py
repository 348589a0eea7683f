"""Wires downloads and erasure."""

from bura_matchmaker.lasting import LastingData
from bura_matchmaker.lobby.live_play import LivePlay
from bura_matchmaker.privacy.download import Download
from bura_matchmaker.privacy.erasure import Erasure
from bura_matchmaker.privacy.table_data import TableData
from bura_serving.auth.peers import Peer
from bura_serving.redis.client import Redis


class PrivacyFeature:
    def __init__(self, redis: Redis, data: LastingData, live_play: LivePlay, tables: Peer) -> None:
        table_data = TableData(tables)
        self.download = Download(
            data.standings, table_data, data.audit, data.archive, data.relations, live_play
        )
        self.erasure = Erasure(
            redis, data.accounts, data.standings, live_play, table_data, data.audit, data.archive
        )
        self.loops = [self.erasure.keep_erasing, self.erasure.keep_erasing_deleted]
