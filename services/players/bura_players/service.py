"""Puts the players service together."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bura.internal.v1 import (
    directory_pb2,
    feed_pb2,
    moderation_pb2,
    screening_pb2,
    tournament_data_pb2,
    trainer_data_pb2,
)
from bura.v1 import account_pb2, admin_pb2, standings_pb2
from bura_players.accounts.accounts import Accounts
from bura_players.accounts.servicer import (
    OPEN_METHODS,
    OTHER_ROLES,
    TOKEN_OPTIONAL,
    AccountData,
    AccountServicer,
)
from bura_players.accounts.store import AccountStore
from bura_players.accounts.visits import Visits
from bura_players.admin.accounts_servicer import AccountsServicer
from bura_players.admin.sanctions_servicer import SanctionsServicer
from bura_players.admin.search import AccountSearch
from bura_players.admin.site_servicer import SiteServicer
from bura_players.admin.stats_servicer import StatsServicer
from bura_players.backups.wiring import BackupsFeature
from bura_players.directory_servicer import DirectoryServicer
from bura_players.fair_play.servicer import ScreeningServicer
from bura_players.feed import changes
from bura_players.feed_servicer import FeedServicer
from bura_players.internal_api import internal_api
from bura_players.live_play import LivePlay
from bura_players.matches.wiring import MatchesFeature
from bura_players.moderation import blocked_words
from bura_players.moderation.player_servicer import PlayerServicer
from bura_players.moderation.servicer import ModerationServicer
from bura_players.moderation.timers import keep_time
from bura_players.oidc.providers import Providers
from bura_players.pairing import keep_claiming_redis
from bura_players.privacy.download import Download
from bura_players.privacy.erasure import Erasure
from bura_players.ratings import standings
from bura_players.retention import keep_sweeping
from bura_players.settings import DatabaseSettings, PlayersPeers, PlayersSettings
from bura_players.standings_servicer import StandingsServicer
from bura_players.storage.database import Database
from bura_players.tournaments.servicer import TournamentDataServicer
from bura_players.trainer.servicer import TrainerDataServicer
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api, Servicers
from bura_serving.language.blocked_words import BlockedWords
from bura_serving.refusals import Refused
from bura_serving.runtime.tasks import Loop, Tasks
from bura_serving.server import Server


class PlayersService:
    def __init__(
        self,
        settings: PlayersSettings,
        where: DatabaseSettings,
        peers: PlayersPeers,
        server: Server,
        shares_process: bool = False,
        on_erased: Callable[[], None] = lambda: None,
    ) -> None:
        """A process that also holds tables stays ready without its database, as play goes on."""
        self._shares_process = shares_process
        self._tasks = Tasks()
        self._revocations = server.revocations
        self._providers = Providers(settings.oidc_providers)
        database = self.database = Database(where.database_url.get_secret_value())
        blocked = self._blocked = BlockedWords(partial(database.read_any_store, blocked_words.read))
        server.follow_feed(lambda cursor: database.read(changes.since, cursor), blocked.read)
        live_play = LivePlay(
            server.peer(peers.matchmaker_address, "players"),
            server.peer(peers.table_address, "players"),
        )
        store = AccountStore(database, settings.guest_days, server.revocations, standings.relist)
        accounts, download = Accounts(store), Download(database, live_play)
        erasure = Erasure(database, live_play, server.revocations, on_erased)
        own_data = AccountData(download.pieces, erasure.erase)
        self._matches = MatchesFeature(database, settings)
        backups = BackupsFeature(database, live_play, on_erased)
        visits, feed = Visits(database, server.tokens), FeedServicer(database)
        search, stats = (
            AccountSearch(store, live_play),
            StatsServicer(database, live_play, feed.heard_at),
        )
        self.apis = [
            Api(
                account_pb2.DESCRIPTOR.services_by_name["AccountService"],
                Servicers(
                    AccountServicer(
                        accounts,
                        settings,
                        server.tokens,
                        own_data,
                        self._providers,
                        visits,
                        blocked,
                    ),
                    PlayerServicer(database, server.tokens),
                ),
                Role.PLAYER,
                OPEN_METHODS,
                token_optional=TOKEN_OPTIONAL,
                other_roles=OTHER_ROLES,
            ),
            Api(
                standings_pb2.DESCRIPTOR.services_by_name["StandingsService"],
                StandingsServicer(database),
                Role.PLAYER,
            ),
            Api(
                admin_pb2.DESCRIPTOR.services_by_name["AdminService"],
                Servicers(
                    AccountsServicer(accounts, live_play, download, erasure),
                    SanctionsServicer(store, search, live_play),
                    SiteServicer(store, search, live_play),
                    stats,
                ),
                Role.OPERATOR,
            ),
            internal_api(
                directory_pb2.DESCRIPTOR, DirectoryServicer(database, settings.settled_days)
            ),
            internal_api(feed_pb2.DESCRIPTOR, feed),
            internal_api(screening_pb2.DESCRIPTOR, ScreeningServicer(database)),
            internal_api(moderation_pb2.DESCRIPTOR, ModerationServicer(database)),
            internal_api(
                tournament_data_pb2.DESCRIPTOR, TournamentDataServicer(database, settings)
            ),
            internal_api(trainer_data_pb2.DESCRIPTOR, TrainerDataServicer(database)),
            *self._matches.apis,
            *backups.apis,
        ]
        self._loops: list[Loop] = [
            database.keep_probing,
            partial(keep_claiming_redis, database, live_play),
            partial(keep_sweeping, database, settings.record_days),
            partial(keep_time, store),
            visits.keep_writing,
            stats.keep_looking,
            erasure.keep_erasing,
            erasure.keep_lapsing,
            *self._matches.loops,
            *backups.loops,
        ]

    @property
    def is_ready(self) -> bool:
        """It is ready beside the wrong Redis, so that it can say so and take a restore."""
        return self._shares_process or self.database.is_reachable

    async def start(self) -> None:
        await self.database.open()
        await self._read_revocations()
        for loop in self._loops:
            self._tasks.keep_running(loop)

    def drain(self) -> None:
        self._matches.drain()

    async def stop(self) -> None:
        await self._tasks.stop()
        await self._providers.close()
        await self.database.close()

    async def _read_revocations(self) -> None:
        """Before the first call, or a revoked token would work until the feed is next polled."""
        page = feed_pb2.ListChangesResponse(more=True)
        with suppress(Refused):
            while page.more:
                page = await self.database.read_any_store(changes.since, page.cursor)
                await self._revocations.read(page)
            await self._blocked.read(page)
