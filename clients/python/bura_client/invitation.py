"""A private table, or a rematch, that is gathering its players."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing

import grpc

from bura.v1 import invitation_pb2 as api
from bura.v1 import invitation_pb2_grpc
from bura_client.errors import BuraError
from bura_client.link import Link
from bura_client.table import Table


class Invitation:
    def __init__(
        self, link: Link, info: api.Invitation, join_table: Callable[[str], Awaitable[Table]]
    ) -> None:
        self.info = info
        """The latest known state."""
        self._link = link
        self._stub = link.matchmaker.stub(invitation_pb2_grpc.InvitationServiceStub)
        self._join_table = join_table

    @property
    def code(self) -> str:
        return self.info.code

    async def refresh(self) -> None:
        """Reads its state, and takes no seat."""
        async with aclosing(self.changes()) as changes:
            await anext(changes)

    async def join(self, seat: int | None = None) -> None:
        """Takes a free seat or moves to another, or accepts a rematch."""
        request = api.JoinInvitationRequest(code=self.code, seat=seat)
        self._update_info((await self._link.ask(self._stub.JoinInvitation, request)).invitation)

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
        """Waits for the match to start, and takes this account's seat."""
        if not self.info.HasField("seating"):
            async for _ in self.changes():
                pass
        if not self.info.HasField("seating"):
            what = (
                "started without you"
                if self.info.state == api.INVITATION_STATE_STARTED
                else "was called off"
            )
            raise BuraError(
                "INVITATION_CLOSED", f"That match {what}.", grpc.StatusCode.FAILED_PRECONDITION
            )
        return await self._join_table(self.info.seating.table_id)

    def _update_info(self, info: api.Invitation) -> None:
        """A response that arrives out of order must not reopen the invitation."""
        if info.state >= self.info.state:
            self.info = info
