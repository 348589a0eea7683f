"""Puts the matchmaker's features together. Each wires itself, and hands over its APIs and loops."""

from bura_matchmaker.account_wiring import account_api
from bura_matchmaker.archive import Archive
from bura_matchmaker.bookings.wiring import BookingsFeature
from bura_matchmaker.context import Context
from bura_matchmaker.internal_servicer import internal_apis
from bura_matchmaker.invitations.wiring import InvitationsFeature
from bura_matchmaker.lasting import LastingData
from bura_matchmaker.lobby.wiring import LobbyFeature
from bura_matchmaker.practice.wiring import PracticeFeature
from bura_matchmaker.presence.wiring import PresenceFeature
from bura_matchmaker.privacy.wiring import PrivacyFeature
from bura_matchmaker.queue.wiring import QueueFeature
from bura_matchmaker.settings import MatchmakerPeers, MatchmakerSettings
from bura_matchmaker.support.wiring import admin_api
from bura_matchmaker.tournaments.wiring import TournamentsFeature
from bura_players.oidc.providers import Providers
from bura_serving.redis.client import Redis
from bura_serving.redis.last_backup import keep_reporting_backups
from bura_serving.runtime.tasks import Tasks
from bura_serving.server import Server


class MatchmakerService:
    def __init__(
        self, settings: MatchmakerSettings, peers: MatchmakerPeers, redis: Redis, server: Server
    ) -> None:
        self._redis = redis
        self._tasks = Tasks()
        self._providers = Providers(settings.oidc_providers)
        tables, archive = server.peer(peers.table_address, "matchmaker"), None
        if peers.archive_address:
            archive = Archive(server.peer(peers.archive_address, "matchmaker"))
        data = LastingData(redis, settings, server, archive, self._is_seated)
        context = Context(redis, settings, server.tokens, self._tasks, data.audit, data.players)

        presence = self._presence = PresenceFeature(redis, settings.presence_seconds)
        bookings = self._bookings = BookingsFeature(context, tables)
        queue = QueueFeature(context, presence, bookings)
        invitations = InvitationsFeature(context, presence, bookings)
        practice = PracticeFeature(context, bookings)
        tournaments = TournamentsFeature(context, presence, bookings)
        lobby = LobbyFeature(
            context, presence, bookings, queue, invitations.invitations, practice, tournaments
        )
        privacy = PrivacyFeature(redis, data, lobby.live_play, tables)

        apis = [
            account_api(context, data, privacy, self._providers),
            admin_api(data, lobby.live_play, privacy),
            *internal_apis(data, lobby.live_play),
            *(api for each in (data, invitations, tournaments, lobby) for api in each.apis),
        ]
        self.apis = [api._replace(on_players_call=presence.leases.note_call) for api in apis]
        self._loops = [
            *data.loops,
            *presence.loops,
            *bookings.loops,
            *queue.loops,
            *invitations.loops,
            *tournaments.loops,
            *lobby.loops,
            *privacy.loops,
            lambda: keep_reporting_backups(redis),
        ]

    @property
    def is_ready(self) -> bool:
        return self._redis.is_reachable

    async def start(self) -> None:
        for loop in self._loops:
            self._tasks.keep_running(loop)

    def drain(self) -> None:
        self._presence.notifications.drain()

    async def stop(self) -> None:
        await self._tasks.stop()
        await self._providers.close()

    async def _is_seated(self, account_id: str) -> bool:
        return await self._bookings.store.is_seated(account_id)
