"""Wires the lobby, which is where the features of live play meet."""

from bura.v1 import lobby_pb2, matchmaker_pb2
from bura_matchmaker.bookings.wiring import BookingsFeature
from bura_matchmaker.context import Context
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.lobby.account_stream import AccountStreams
from bura_matchmaker.lobby.contacts import Contacts
from bura_matchmaker.lobby.gauges import keep_counting
from bura_matchmaker.lobby.matchmaker_servicer import OPEN_METHODS, MatchmakerServicer
from bura_matchmaker.lobby.open_tables import OpenTables
from bura_matchmaker.lobby.removal import Removal
from bura_matchmaker.lobby.servicer import TOKEN_OPTIONAL, LobbyServicer
from bura_matchmaker.lobby.store import LobbyStore
from bura_matchmaker.practice.wiring import PracticeFeature
from bura_matchmaker.presence.wiring import PresenceFeature
from bura_matchmaker.queue.wiring import QueueFeature
from bura_matchmaker.tournaments.wiring import TournamentsFeature
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api

_LOBBY_SERVICE = lobby_pb2.DESCRIPTOR.services_by_name["LobbyService"]
_MATCHMAKER_SERVICE = matchmaker_pb2.DESCRIPTOR.services_by_name["MatchmakerService"]


class LobbyFeature:
    def __init__(
        self,
        context: Context,
        presence: PresenceFeature,
        bookings: BookingsFeature,
        queue: QueueFeature,
        invitations: Invitations,
        practice: PracticeFeature,
        tournaments: TournamentsFeature,
    ) -> None:
        redis, players = context.redis, context.players
        store, open_tables = LobbyStore(redis), OpenTables(queue.tickets, invitations)
        streams = self.streams = AccountStreams(
            store,
            invitations,
            presence.notifications,
            presence.leases,
            open_tables,
            tournaments.watchers,
        )
        contacts = Contacts(players, context.feed, store, invitations)
        lobby = LobbyServicer(streams, open_tables, contacts, presence.leases, store, players)
        matchmaker = MatchmakerServicer(
            store,
            bookings.store,
            queue.searches,
            queue.queue,
            practice.tables,
            context.settings.rated_needs_registration,
        )
        self.store = store
        self.removal = Removal(
            context, store, bookings, queue.tickets, invitations, open_tables, tournaments
        )
        self.apis = [
            Api(_LOBBY_SERVICE, lobby, Role.PLAYER, token_optional=TOKEN_OPTIONAL),
            Api(_MATCHMAKER_SERVICE, matchmaker, Role.PLAYER, OPEN_METHODS),
        ]
        self.loops = [
            open_tables.keep_refreshing,
            self.removal.keep_checking,
            lambda: keep_counting(store),
        ]
