"""Looks at an invitation again when a player comes or goes, sits down elsewhere, or time passes."""

import time
from contextlib import suppress

from bura_matchmaker.bookings.opener import Opener
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.keys import REVIEWS_KEY
from bura_matchmaker.worklist import Worklist, one_by_one
from bura_serving.redis.client import Redis
from bura_serving.refusals import Refused


class InvitationSweeper:
    def __init__(
        self, redis: Redis, invitations: Invitations, bookings: BookingStore, opener: Opener
    ) -> None:
        self._invitations = invitations
        self._bookings = bookings
        self._opener = opener
        self._due = Worklist(redis, REVIEWS_KEY, batch_size=100, lease_seconds=3, poll_seconds=0.25)

    async def keep_sweeping(self) -> None:
        await self._due.keep_working(one_by_one(self._review))

    async def _review(self, code: str) -> float | None:
        """What has lapsed is stored first, in case the start is refused and has to wait."""
        if not (settled := await self._invitations.change_if_kept(code, lambda each, at: None)):
            return None
        invitation, at = settled
        if invitation.is_ready:
            invitation, at = await self._invitations.change(
                code, lambda each, _: each.start_if_ready()
            )
            if booking := await self._bookings.booking_of(invitation.table_id):
                with suppress(Refused):  # The sweep opens it.
                    await self._opener.open(booking)
        due_ms = invitation.next_review_ms(at.now_ms)
        return None if due_ms is None else time.time() + (due_ms - at.now_ms) / 1000
