"""Puts the matchmaker's features together. Each wires itself, and hands over its APIs and loops."""

from bura_matchmaker.bookings.wiring import BookingsFeature
from bura_matchmaker.context import Context
from bura_matchmaker.feed.follower import FeedFollower
from bura_matchmaker.internal_servicer import InternalServicer
from bura_matchmaker.invitations.wiring import InvitationsFeature
from bura_matchmaker.lobby.wiring import LobbyFeature
from bura_matchmaker.players import Players
from bura_matchmaker.practice.wiring import PracticeFeature
from bura_matchmaker.presence.wiring import PresenceFeature
from bura_matchmaker.queue.wiring import QueueFeature
from bura_matchmaker.settings import MatchmakerPeers, MatchmakerSettings
from bura_matchmaker.tournaments.wiring import TournamentsFeature
from bura_serving.auth.feed import fetch_from
from bura_serving.calls.audit import AuditLog
from bura_serving.language.blocked_words import BlockedWords
from bura_serving.redis.client import Redis
from bura_serving.runtime.tasks import Tasks
from bura_serving.server import Server


class MatchmakerService:
    def __init__(
        self, settings: MatchmakerSettings, peers: MatchmakerPeers, redis: Redis, server: Server
    ) -> None:
        self._redis = redis
        tasks = self._tasks = Tasks()
        tables = server.peer(peers.table_address, "matchmaker")
        players_peer = server.peer(peers.players_address, "matchmaker")
        players, audit = Players(players_peer, redis.watch), AuditLog(redis, players_peer)
        presence = self._presence = PresenceFeature(redis, settings.presence_seconds)
        feed = FeedFollower(redis, players, tasks, presence.notifications.notify_all)
        blocked = BlockedWords.kept_by(players_peer)
        context = Context(redis, settings, server.tokens, tasks, audit, players, feed, blocked)

        bookings = BookingsFeature(context, tables)
        queue = QueueFeature(context, presence, bookings)
        invitations = InvitationsFeature(context, presence, bookings)
        practice = PracticeFeature(context, bookings)
        tournaments = TournamentsFeature(context, presence, bookings)
        lobby = LobbyFeature(
            context, presence, bookings, queue, invitations.invitations, practice, tournaments
        )
        internal = InternalServicer(context, bookings.store, tournaments, lobby)

        self.apis = [
            api._replace(on_players_call=presence.leases.note_call)
            for feature in (invitations, tournaments, lobby, internal)
            for api in feature.apis
        ]
        self._loops = [
            audit.keep_forwarding,
            *presence.loops,
            *bookings.loops,
            *queue.loops,
            *invitations.loops,
            *tournaments.loops,
            *lobby.loops,
        ]
        server.follow_feed(
            fetch_from(players_peer),
            players.note_answer,
            redis.watch.check_store,
            feed.note_answer,
            tournaments.read_feed,
            lobby.streams.read_feed,
            blocked.read,
        )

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
