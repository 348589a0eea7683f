"""Wires the tournaments' parts together, for the matchmaker."""

from bura.v1 import tournament_pb2
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.archive import Archive
from bura_matchmaker.pairing.entrants import Entrants
from bura_matchmaker.pairing.notifications import Notifications
from bura_matchmaker.pairing.opener import Opener
from bura_matchmaker.pairing.presence import Presence
from bura_matchmaker.pairing.store import PairingStore
from bura_matchmaker.standings.store import StandingStore
from bura_matchmaker.tournaments.admin_servicer import TournamentAdminServicer
from bura_matchmaker.tournaments.director import Director
from bura_matchmaker.tournaments.following import Followers
from bura_matchmaker.tournaments.names import Names
from bura_matchmaker.tournaments.organiser import Organiser
from bura_matchmaker.tournaments.servicer import TOKEN_OPTIONAL, TournamentServicer
from bura_matchmaker.tournaments.shelf import Shelf
from bura_matchmaker.tournaments.store import TournamentStore
from bura_matchmaker.tournaments.views import Views
from bura_serving.auth.tokens import Role, Tokens
from bura_serving.calls.audit import AuditLog
from bura_serving.calls.rpc import Api
from bura_serving.redis.client import Redis


class Tournaments:
    def __init__(
        self,
        redis: Redis,
        archive: Archive | None,
        record_days: float,
        tokens: Tokens,
        accounts: AccountStore,
        standings: StandingStore,
        entrants: Entrants,
        pairing: PairingStore,
        opener: Opener,
    ) -> None:
        store = self.store = TournamentStore(redis, pairing)
        shelf, names = Shelf(redis, archive, record_days), Names(accounts)
        self.views = Views(store, shelf, names)
        self.followers = Followers(self.views)
        self.organiser = Organiser(redis, store, self.views, names, accounts, entrants, tokens)
        director = Director(redis, store, shelf, opener, accounts, standings)
        self.loops = director.keep_directing, shelf.keep_clearing

    def apis(self, notifications: Notifications, presence: Presence, audit: AuditLog) -> list[Api]:
        services = tournament_pb2.DESCRIPTOR.services_by_name
        organiser, views = self.organiser, self.views
        for_players = TournamentServicer(organiser, views, self.followers, notifications, presence)
        for_operators = TournamentAdminServicer(organiser, views, audit)
        return [
            Api(
                services["TournamentService"],
                for_players,
                Role.PLAYER,
                token_optional=TOKEN_OPTIONAL,
            ),
            Api(services["TournamentAdminService"], for_operators, Role.OPERATOR),
        ]
