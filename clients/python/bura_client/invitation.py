"""A private table, a challenge or a rematch that is gathering its players."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing

import grpc

from bura.v1 import invitation_pb2 as api
from bura.v1 import invitation_pb2_grpc
from bura_client.errors import BuraError
from bura_client.link import Link
from bura_client.table import Table

_STATES = {
    api.INVITATION_STATE_OPEN: "no longer has you seated",
    api.INVITATION_STATE_STARTED: "started without you",
    api.INVITATION_STATE_CALLED_OFF: "was called off",
}
_CAUSES = {
    api.CANCELLATION_CAUSE_DECLINED: "was declined",
    api.CANCELLATION_CAUSE_EXPIRED: "was not accepted in time",
    api.CANCELLATION_CAUSE_REMOVED: "was called off: one of its players can no longer play here",
}


class Invitation:
    def __init__(
        self, link: Link, info: api.Invitation, join_table: Callable[[str], Awaitable[Table]]
    ) -> None:
        self.info = info
        """The latest known state."""
        self._link = link
        self._stub = link.matchmaker.stub(invitation_pb2_grpc.InvitationServiceStub)
        self._join_table = join_table
        self._has_held_seat = False

    @property
    def code(self) -> str:
        return self.info.code

    async def refresh(self) -> None:
        """Reads its state, and takes no seat."""
        async with aclosing(self.changes()) as changes:
            await anext(changes)

    async def join(self, seat: int | None = None, *, needs_presence: bool | None = None) -> None:
        """Takes a free seat or moves to another, or accepts a challenge or a rematch.

        Unless `needs_presence` is False, the match does not start while this account is absent.
        """
        request = api.JoinInvitationRequest(
            code=self.code, seat=seat, needs_presence=needs_presence
        )
        self._update_info((await self._link.ask(self._stub.JoinInvitation, request)).invitation)

    async def decline(self, reason: str = "") -> None:
        """The reason is later, rules, clock, casual-only, rated-only or no-bots."""
        named = f"DECLINE_REASON_{reason.upper().replace('-', '_') or 'UNSPECIFIED'}"
        request = api.DeclineInvitationRequest(
            code=self.code, reason=api.DeclineReason.Value(named)
        )
        self._update_info((await self._link.ask(self._stub.DeclineInvitation, request)).invitation)

    async def withdraw(self) -> None:
        """Takes back an offer of a rematch, which `join` can make again."""
        request = api.WithdrawRematchRequest(code=self.code)
        self._update_info((await self._link.ask(self._stub.WithdrawRematch, request)).invitation)

    async def free_seat(self, account_id: str) -> None:
        """For the host."""
        request = api.FreeSeatRequest(code=self.code, account_id=account_id)
        self._update_info((await self._link.ask(self._stub.FreeSeat, request)).invitation)

    async def assign_seat(self, account_id: str, seat: int) -> None:
        """For the host: that player changes places with whoever is in `seat`."""
        request = api.AssignSeatRequest(code=self.code, account_id=account_id, seat=seat)
        self._update_info((await self._link.ask(self._stub.AssignSeat, request)).invitation)

    async def set_listed(self, listed: bool = True) -> None:
        """For the host: whether it is among the open tables."""
        request = api.SetInvitationListedRequest(code=self.code, listed=listed)
        response = await self._link.ask(self._stub.SetInvitationListed, request)
        self._update_info(response.invitation)

    async def leave(self) -> None:
        await self._link.ask(self._stub.LeaveInvitation, api.LeaveInvitationRequest(code=self.code))

    async def start(self) -> None:
        """For the host: the computer takes every free seat."""
        request = api.StartInvitationRequest(code=self.code)
        self._update_info((await self._link.ask(self._stub.StartInvitation, request)).invitation)

    async def changes(self) -> AsyncGenerator[api.Invitation, None]:
        """Its state now and after each change, until it starts or is called off."""
        request, last = api.WatchInvitationRequest(code=self.code), None
        async with aclosing(self._link.follow(self._stub.WatchInvitation, request)) as responses:
            async for response in responses:
                if response.invitation != last:
                    self._update_info(last := response.invitation)
                    yield last
                if self.info.state != api.INVITATION_STATE_OPEN and self.info == last:
                    return

    async def table(self) -> Table:
        """Waits for the match to start, and takes this account's seat. Waiting counts as present.

        Raises `BuraError` if it is called off, or if this account loses its seat or its offer.
        """
        if not self.info.HasField("seating"):
            async with aclosing(self.changes()) as changes:
                async for _ in changes:
                    if self._has_held_seat and not self._holds_seat():
                        break
        if not self.info.HasField("seating"):
            what = _CAUSES.get(self.info.cancellation.cause, _STATES[self.info.state])
            raise BuraError(
                "INVITATION_CLOSED", f"That match {what}.", grpc.StatusCode.FAILED_PRECONDITION
            )
        return await self._join_table(self.info.seating.table_id)

    def _holds_seat(self) -> bool:
        credentials = self._link.credentials
        joined = [seat.player.account_id for seat in self.info.seats if seat.joined]
        return credentials is not None and credentials.account.id in joined

    def _update_info(self, info: api.Invitation) -> None:
        """A response that arrives out of order must not reopen the invitation."""
        if info.state >= self.info.state:
            self.info = info
            self._has_held_seat |= self._holds_seat()
