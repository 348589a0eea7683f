"""Wires the tournaments."""

from bura.internal.v1.feed_pb2 import ListChangesResponse
from bura.v1 import tournament_pb2
from bura_matchmaker.bookings.wiring import BookingsFeature
from bura_matchmaker.context import Context
from bura_matchmaker.presence.wiring import PresenceFeature
from bura_matchmaker.tournaments.admin_servicer import TournamentAdminServicer
from bura_matchmaker.tournaments.bans import Bans
from bura_matchmaker.tournaments.director import Director
from bura_matchmaker.tournaments.names import Names
from bura_matchmaker.tournaments.organiser import Organiser
from bura_matchmaker.tournaments.records import TournamentRecords
from bura_matchmaker.tournaments.schedule import Schedule
from bura_matchmaker.tournaments.servicer import TOKEN_OPTIONAL, TournamentServicer
from bura_matchmaker.tournaments.store import TournamentStore
from bura_matchmaker.tournaments.views import Views
from bura_matchmaker.tournaments.watchers import StandingsWatchers
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api

_SERVICES = tournament_pb2.DESCRIPTOR.services_by_name


class TournamentsFeature:
    def __init__(
        self, context: Context, presence: PresenceFeature, bookings: BookingsFeature
    ) -> None:
        redis, players = context.redis, context.players
        records, names = TournamentRecords(players), Names(redis, players)
        self.names = names
        store = self.store = TournamentStore(redis, bookings.store)
        schedule = self.schedule = Schedule(store, records, players, names, context.tasks)
        views = self.views = Views(store, records, names)
        self.watchers = StandingsWatchers(views)
        bans = self._bans = Bans(store, players, names, context.tasks)
        self.organiser = Organiser(
            redis,
            store,
            records,
            schedule,
            views,
            names,
            bans,
            players,
            bookings.entrants,
            context.tokens,
            context.blocked_words,
        )
        for_players = TournamentServicer(
            self.organiser, views, self.watchers, presence.notifications, presence.leases
        )
        for_operators = TournamentAdminServicer(self.organiser, views, context.audit)
        self.apis = [
            Api(
                _SERVICES["TournamentService"],
                for_players,
                Role.PLAYER,
                token_optional=TOKEN_OPTIONAL,
            ),
            Api(_SERVICES["TournamentAdminService"], for_operators, Role.OPERATOR),
        ]
        director = Director(redis, store, records, schedule, names, bookings, players)
        self.loops = [director.keep_directing, director.keep_asking_after_holds]

    async def read_feed(self, page: ListChangesResponse) -> None:
        """The feed answers every second while SQL is there, which is when the two are compared."""
        changes = (each.renamed_account_id or each.HasField("revocation") for each in page.changes)
        if page.restarted or any(changes):
            self.names.expire()
        self._bans.note(page)
        self.schedule.reconcile_soon()

    async def erase_name(self, account_id: str) -> None:
        await self.names.erase(account_id)
        self.watchers.expire()
