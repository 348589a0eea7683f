"""Wires the bookings."""

from bura_matchmaker.bookings.entrants import Entrants
from bura_matchmaker.bookings.opener import Opener
from bura_matchmaker.bookings.seating import Seating
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.context import Context
from bura_serving.auth.peers import Peer


class BookingsFeature:
    def __init__(self, context: Context, tables: Peer) -> None:
        settings = context.settings
        self.store = BookingStore(context.redis, settings.tables_per_account, settings.abort_wait)
        self.opener = Opener(self.store, tables)
        self.seating = Seating(self.store, self.opener)
        self.entrants = Entrants(context.players, context.feed, settings.rated_needs_registration)
        self.loops = [self.opener.keep_opening]
