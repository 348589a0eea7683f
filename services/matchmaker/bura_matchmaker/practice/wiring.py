"""Wires play against the computer."""

from bura_matchmaker.bookings.wiring import BookingsFeature
from bura_matchmaker.context import Context
from bura_matchmaker.practice.computer_tables import ComputerTables


class PracticeFeature:
    def __init__(self, context: Context, bookings: BookingsFeature) -> None:
        self.tables = ComputerTables(
            bookings.store, bookings.opener, bookings.entrants, context.tokens
        )
