"""The matchmaker, put together."""

from bura.internal.v1 import results_pb2
from bura.v1 import account_pb2, matchmaker_pb2
from bura_matchmaker.accounts.servicer import OPEN_METHODS, AccountServicer
from bura_matchmaker.accounts.store import Accounts
from bura_matchmaker.pairing.opener import Opener
from bura_matchmaker.pairing.queue import Queue
from bura_matchmaker.pairing.store import PairingStore
from bura_matchmaker.results_servicer import ResultsServicer
from bura_matchmaker.servicer import MatchmakerServicer
from bura_matchmaker.settings import MatchmakerPeers, MatchmakerSettings
from bura_matchmaker.standings.store import Standings
from bura_serving.peers import Peer
from bura_serving.redis.client import Redis
from bura_serving.rpc import Api
from bura_serving.tasks import Tasks
from bura_serving.tokens import Role, Tokens


class MatchmakerService:
    def __init__(
        self, settings: MatchmakerSettings, peers: MatchmakerPeers, redis: Redis, tokens: Tokens
    ) -> None:
        self._redis = redis
        self._tasks = Tasks()
        self._tables = Peer(peers.table_address, tokens, "matchmaker")
        accounts = Accounts(redis, settings.guest_days)
        pairing = PairingStore(redis, settings.tables_per_account)
        standings = Standings(redis)
        self._opener = Opener(pairing, self._tables)
        self._queue = Queue(pairing, self._opener, self._tasks)
        self.apis = [
            Api(
                account_pb2.DESCRIPTOR.services_by_name["AccountService"],
                AccountServicer(accounts, tokens, settings.token_seconds),
                Role.PLAYER,
                OPEN_METHODS,
            ),
            Api(
                matchmaker_pb2.DESCRIPTOR.services_by_name["MatchmakerService"],
                MatchmakerServicer(pairing, self._queue, self._opener, standings),
                Role.PLAYER,
            ),
            Api(
                results_pb2.DESCRIPTOR.services_by_name["ResultsService"],
                ResultsServicer(standings, pairing),
                Role.SERVICE,
            ),
        ]

    @property
    def is_ready(self) -> bool:
        return self._redis.is_reachable

    async def start(self) -> None:
        self._tasks.start(self._opener.keep_opening())

    def drain(self) -> None:
        self._queue.drain()

    async def stop(self) -> None:
        await self._tasks.stop()
        await self._tables.close()
