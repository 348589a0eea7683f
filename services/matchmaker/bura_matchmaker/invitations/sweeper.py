"""Looks at an invitation again when a player comes or goes, sits down elsewhere, or time passes."""

import time

from bura_matchmaker.bookings.wiring import BookingsFeature
from bura_matchmaker.invitations.invitation import Attendance, Invitation
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.keys import REVIEWS_KEY
from bura_matchmaker.worklist import RETRY_SECONDS, Worklist, one_by_one
from bura_serving.redis.client import Redis


class InvitationSweeper:
    def __init__(self, redis: Redis, invitations: Invitations, bookings: BookingsFeature) -> None:
        self._invitations = invitations
        self._bookings = bookings
        self._due = Worklist(redis, REVIEWS_KEY, batch_size=100, lease_seconds=3, poll_seconds=0.25)

    async def keep_sweeping(self) -> None:
        await self._due.keep_working(self._review_all)

    async def _review_all(self, codes: list[str]) -> dict[str, float | None]:
        """One read serves the batch, and most of it then needs no script of its own."""
        found, at = await self._invitations.get_attended(codes)
        # Of those that the same players have ready, one is tried, since one refusal speaks for all.
        to_start = {frozenset(e.people): code for code, e in found.items() if e.is_ready}.values()

        async def review(code: str) -> float | None:
            return await self._review(code, found.get(code), at, may_start=code in to_start)

        return await one_by_one(review)(codes)

    async def _review(
        self, code: str, invitation: Invitation | None, at: Attendance, may_start: bool
    ) -> float | None:
        """What has lapsed is stored first, in case the start is refused and has to wait."""
        if not invitation or _needs_writing(invitation, at):
            if not (settled := await self._invitations.change_if_kept(code, lambda each, at: None)):
                return None
            invitation, at = settled
        if invitation.is_ready:
            if not may_start:
                return time.time() + RETRY_SECONDS
            invitation, at = await self._invitations.change(
                code, lambda each, _: each.start_if_ready()
            )
            if booking := await self._bookings.store.booking_of(invitation.table_id):
                await self._bookings.opener.try_to_open(booking)
        elif invitation.is_listed:  # A match that has just ended must not keep it out of the lobby.
            for table_id in {at.held_by[each] for each in invitation.playing}:
                await self._bookings.seating.is_released(table_id)
        due_ms = invitation.next_review_ms(at.now_ms)
        return None if due_ms is None else time.time() + (due_ms - at.now_ms) / 1000


def _needs_writing(invitation: Invitation, at: Attendance) -> bool:
    """Whether something in it has lapsed, or an index may have to gain or lose it."""
    return (
        (invitation.is_listed and invitation.is_open)
        or not invitation.members(at.now_ms)
        or invitation.is_changed_by(lambda each: each.settle(at))
    )
