"""Stored invitations, changed under optimistic concurrency."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial

from bura_matchmaker.bookings.seating import Seating
from bura_matchmaker.invitations.codes import Candidates, invitation_not_found
from bura_matchmaker.invitations.invitation import Attendance, Invitation, player_blocked
from bura_matchmaker.invitations.store import InvitationStore
from bura_matchmaker.values import MAX_ATTEMPTS
from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Reason, Refused

Edit = Callable[[Invitation, Attendance], None]


class Invitations:
    def __init__(self, store: InvitationStore, seating: Seating) -> None:
        self._store = store
        self._seating = seating

    async def get(self, code: str) -> Invitation:
        return _parsed(await self._store.read(code))

    async def get_all(self, codes: Iterable[str]) -> dict[str, Invitation]:
        """Without those that have expired."""
        codes = list(codes)
        stored = await asyncio.gather(*map(self._store.read, codes))
        return {code: _parsed(each) for code, each in zip(codes, stored, strict=True) if each}

    async def listed(self, most: int) -> dict[str, Invitation]:
        """The newest of those in the lobby."""
        return await self.get_all(await self._store.listed_codes(most))

    async def of(self, account_id: str) -> dict[str, Invitation]:
        """Those that are open, and in which it has a seat."""
        found = await self.get_all(await self._store.codes_of(account_id))
        return {c: each for c, each in found.items() if each.is_open and account_id in each.people}

    async def add(
        self, invitation: Invitation, codes: Candidates, actor: str, expiry_seconds: float = 0
    ) -> tuple[str, Invitation]:
        """Returns its code. If one with the same origin exists, returns that one."""
        at = await self._store.attendance(invitation.people, actor)
        if invitation.challenged_id in at.blocked:
            raise player_blocked()
        invitation.changed_ms = at.now_ms
        if expiry_seconds:
            invitation.expires_ms = at.now_ms + int(expiry_seconds * 1000)
        if invitation.needs_presence:
            invitation.attending[actor] = at.now_ms
        invitation.settle(at)
        for code in [*codes.earlier, *codes.current]:
            if code in codes.current and await self._store.swap(
                code, b"", invitation, at, actor, False
            ):
                return code, invitation
            stored = await self._store.read(code)
            if stored and _parsed(stored).origin == invitation.origin:
                return code, _parsed(stored)
        raise StorageUnavailable

    async def change(self, code: str, edit: Edit, actor: str = "") -> tuple[Invitation, Attendance]:
        """`actor` is the player who asks for it, unless the server does."""
        for _ in range(MAX_ATTEMPTS):
            invitation = _parsed(stored := await self._store.read(code))
            at = await self._store.attendance(invitation.people, actor)
            invitation.settle(at)
            before = invitation.model_copy(deep=True)
            edit(invitation, at)
            if before.is_open and invitation != before:
                invitation.changed_ms = at.now_ms
            starts = invitation.has_started and not before.has_started
            swap = partial(self._store.swap, code, stored, invitation, at, actor, starts)
            if await self._seating.attempt(swap):
                return invitation, at
        raise StorageUnavailable

    async def change_all(self, account_id: str, edit: Callable[[Invitation], None]) -> None:
        """Those that are open, and in which it has a seat."""
        for code in await self.of(account_id):
            await self.change_if_kept(code, lambda each, _: edit(each))

    async def change_if_kept(self, code: str, edit: Edit) -> tuple[Invitation, Attendance] | None:
        try:
            return await self.change(code, edit)
        except Refused as refusal:
            if refusal.reason is not Reason.INVITATION_NOT_FOUND:
                raise
        await self._store.unindex(code)
        return None

    async def erase_name(self, account_id: str) -> None:
        codes = await self._store.codes_naming(account_id)
        for code, invitation in (await self.get_all(codes)).items():
            if invitation.has_name_of(account_id):
                await self.change_if_kept(code, lambda each, _: each.erase_name(account_id))


def _parsed(stored: bytes) -> Invitation:
    if not stored:
        raise invitation_not_found()
    return Invitation.model_validate_json(stored)
