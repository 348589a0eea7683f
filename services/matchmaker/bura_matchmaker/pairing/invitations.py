"""Stored invitations, changed under optimistic concurrency."""

from collections.abc import Callable

from bura_matchmaker.pairing.identifiers import Candidates
from bura_matchmaker.pairing.invitation import Invitation, invitation_not_found
from bura_matchmaker.pairing.store import PairingStore
from bura_matchmaker.values import MAX_ATTEMPTS
from bura_serving.redis.client import StorageUnavailable


class Invitations:
    def __init__(self, store: PairingStore) -> None:
        self._store = store

    async def get(self, code: str) -> Invitation:
        return _parsed(await self._store.read_invitation(code))

    async def add(self, invitation: Invitation, codes: Candidates) -> tuple[str, Invitation]:
        """Returns its code. If one with the same origin exists, returns that one."""
        new = invitation.model_dump_json().encode()
        for code in [*codes.earlier, *codes.current]:
            if code in codes.current and await self._store.swap_invitation(code, b"", new, None):
                return code, invitation
            stored = await self._store.read_invitation(code)
            if stored and _parsed(stored).origin == invitation.origin:
                return code, _parsed(stored)
        raise StorageUnavailable

    async def change(self, code: str, edit: Callable[[Invitation], None]) -> Invitation:
        for _ in range(MAX_ATTEMPTS):
            invitation = _parsed(stored := await self._store.read_invitation(code))
            had_started = invitation.has_started
            edit(invitation)
            starting = invitation.booking if invitation.has_started and not had_started else None
            if await self._store.swap_invitation(
                code, stored, invitation.model_dump_json().encode(), starting
            ):
                return invitation
        raise StorageUnavailable

    async def erase_name(self, account_id: str) -> None:
        async for code in self._store.invitation_codes():
            if account_id.encode() in await self._store.read_invitation(code):
                await self.change(code, lambda each: each.erase_name(account_id))


def _parsed(stored: bytes) -> Invitation:
    if not stored:
        raise invitation_not_found()
    return Invitation.model_validate_json(stored)
