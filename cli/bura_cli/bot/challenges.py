"""Answering challenges and offers of a rematch."""

import asyncio
import time
from contextlib import suppress

from bura.v1 import invitation_pb2
from bura_cli.bot.commitments import Commitments
from bura_cli.bot.log import log
from bura_cli.bot.policy import Objection, Policy
from bura_client import BuraError, Client, Invitation

_START_SECONDS = 180
"""How long a table is kept for an accepted invitation, such as one that needs two more players."""
_CALL_SECONDS = 5
_RETRY_SECONDS = 2


class Challenges:
    def __init__(
        self,
        client: Client,
        commitments: Commitments,
        policy: Policy,
        start_seconds: float = _START_SECONDS,
    ) -> None:
        self._client, self._commitments, self._policy = client, commitments, policy
        self._start_seconds = start_seconds
        self._accepted_at: dict[str, float] = {}
        self._retry_at: dict[str, float] = {}

    async def keep_answering(self) -> None:
        while True:
            offers, now = self._commitments.offers(), time.monotonic()
            self._retry_at = {
                each.code: self._retry_at[each.code]
                for each in offers
                if each.code in self._retry_at
            }
            if due := [each for each in offers if self._retry_at.get(each.code, 0) <= now]:
                await self._answer(min(due, key=lambda each: self._retry_at.get(each.code, 0)))
            else:
                await self._commitments.change()
            await self._leave_those_overdue()

    async def withdraw(self) -> None:
        await asyncio.gather(*map(self._leave, self._commitments.accepted()))

    async def _answer(self, offer: invitation_pb2.Invitation) -> None:
        commitments, invitation = self._commitments, self._client.invitation(offer)
        objection = self._policy.objection_to_offer(offer, commitments.own_id, commitments.taken())
        try:
            async with asyncio.timeout(_CALL_SECONDS):
                if objection := objection or await _join(invitation):
                    await invitation.decline(objection.reason)
        except (BuraError, TimeoutError) as error:
            # Its maker may have to finish another match first.
            if offer.code not in self._retry_at:
                log(f"Could not answer {_title(offer)} yet. {error}")
            self._retry_at[offer.code] = time.monotonic() + _RETRY_SECONDS
            return
        commitments.note_invitation(invitation.info)
        log(
            f"Declined {_title(offer)}: {objection.cause}."
            if objection
            else f"Accepted {_title(offer)}."
        )

    async def _leave_those_overdue(self) -> None:
        accepted, now = self._commitments.accepted(), time.monotonic()
        self._accepted_at = {each.code: self._accepted_at.get(each.code, now) for each in accepted}
        for info in accepted:
            if now - self._accepted_at[info.code] > self._start_seconds:
                log(f"Leaving {_title(info)}, which has not started.")
                del self._accepted_at[info.code]
                await self._leave(info)

    async def _leave(self, info: invitation_pb2.Invitation) -> None:
        with suppress(BuraError, TimeoutError):
            async with asyncio.timeout(_CALL_SECONDS):
                await self._client.invitation(info).leave()


async def _join(invitation: Invitation) -> Objection | None:
    try:
        await invitation.join()
    except BuraError as error:
        if error.reason != "TOO_MANY_TABLES":
            raise
        return Objection("later", "the server allows no more tables")
    return None


def _title(info: invitation_pb2.Invitation) -> str:
    maker = next((seat.player.name for seat in info.seats if seat.joined), "")
    return f"a rematch of {info.rematch_of}" if info.rematch_of else f"a challenge from {maker}"
