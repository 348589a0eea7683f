"""Wires the queue."""

from bura_matchmaker.bookings.wiring import BookingsFeature
from bura_matchmaker.context import Context
from bura_matchmaker.presence.wiring import PresenceFeature
from bura_matchmaker.queue.queue import Queue
from bura_matchmaker.queue.searches import Searches
from bura_matchmaker.queue.store import TicketStore


class QueueFeature:
    def __init__(
        self, context: Context, presence: PresenceFeature, bookings: BookingsFeature
    ) -> None:
        self.tickets = TicketStore(context.redis, bookings.store)
        self.searches = Searches(bookings.entrants, self.tickets)
        self.queue = Queue(
            self.tickets,
            bookings.entrants,
            bookings.seating,
            bookings.opener,
            presence.notifications,
            presence.leases,
            context.tasks,
        )
        self.loops = [self.queue.keep_dropping_expired]
