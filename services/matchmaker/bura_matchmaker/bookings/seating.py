"""Booking past a match that has just ended. seating.lua decides who may sit down."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from bura_matchmaker.bookings.opener import Opener
from bura_matchmaker.bookings.store import BookingStore, SeatedElsewhere
from bura_serving.refusals import Reason, Refused

_Outcome = TypeVar("_Outcome")


class Seating:
    def __init__(self, store: BookingStore, opener: Opener) -> None:
        self._store = store
        self._opener = opener

    async def attempt(self, book: Callable[[], Awaitable[_Outcome]]) -> _Outcome:
        """A result comes by the table's outbox, which lags. So before a booking is refused because
        of another match, that match's table is asked whether it goes on."""
        while True:
            try:
                return await book()
            except SeatedElsewhere as refusal:
                if not await self.is_released(refusal.table_id):
                    raise

    async def is_released(self, table_id: str) -> bool:
        """Asks the table, and frees its players if their match is over."""
        try:
            is_over = (await self._opener.describe(table_id)).HasField("result")
        except Refused as refusal:
            if refusal.reason is not Reason.TABLE_NOT_FOUND:
                raise
            return False  # It is booked, and about to open.
        if is_over:
            await self._store.mark_over(table_id)
        return is_over
