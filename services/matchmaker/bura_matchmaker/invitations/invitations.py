"""Stored invitations, changed under optimistic concurrency."""

from collections.abc import Callable, Sequence
from functools import partial

from pydantic import ValidationError

from bura_matchmaker.bookings.seating import Seating
from bura_matchmaker.invitations.codes import Candidates, invitation_not_found
from bura_matchmaker.invitations.invitation import Attendance, Invitation, player_blocked
from bura_matchmaker.invitations.store import InvitationStore
from bura_matchmaker.values import MAX_ATTEMPTS
from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.tasks import report_failure

Edit = Callable[[Invitation, Attendance], None]


class Invitations:
    def __init__(self, store: InvitationStore, seating: Seating) -> None:
        self._store = store
        self._seating = seating

    async def get(self, code: str) -> Invitation:
        return _parsed(await self._store.read(code))

    async def get_attended(self, codes: Sequence[str]) -> tuple[dict[str, Invitation], Attendance]:
        """Those that have not expired, each knowing who is absent or playing."""
        found = await self._get_all(codes)
        at = await self._store.attendance(each for each in found.values() if each.is_open)
        for each in found.values():
            each.note_attendance(at)
        return found, at

    async def listed(self, most: int) -> dict[str, Invitation]:
        """The newest of those in the lobby."""
        found, at = await self.get_attended(await self._store.listed_codes(most))
        return {code: each for code, each in found.items() if each.is_in_lobby(at)}

    async def of(self, account_id: str) -> dict[str, Invitation]:
        """Those that are open, and in which it has a seat."""
        found = await self._get_all(await self._store.codes_of(account_id))
        return {c: each for c, each in found.items() if each.is_open and account_id in each.people}

    async def add(
        self, invitation: Invitation, codes: Candidates, actor: str, expiry_seconds: float = 0
    ) -> tuple[str, Invitation]:
        """Returns its code. If one with the same origin exists, returns that one."""
        at = await self._store.attendance([invitation], actor)
        if invitation.challenged_id in at.blocked:
            raise player_blocked()
        invitation.changed_ms = at.now_ms
        if expiry_seconds:
            invitation.expires_ms = at.now_ms + int(expiry_seconds * 1000)
        if invitation.needs_presence:
            invitation.attending[actor] = at.now_ms
        invitation.settle(at)
        for code in [*codes.earlier, *codes.current]:
            if code in codes.current and await self._store.swap(code, b"", invitation, at, actor):
                return code, invitation
            stored = await self._store.read(code)
            if stored and (earlier := _parsed(stored)).origin == invitation.origin:
                earlier.note_attendance(await self._store.attendance([earlier], actor))
                return code, earlier
        raise StorageUnavailable

    async def change(self, code: str, edit: Edit, actor: str = "") -> tuple[Invitation, Attendance]:
        """`actor` is the player who asks for it, unless the server does."""
        for _ in range(MAX_ATTEMPTS):
            invitation = _parsed(stored := await self._store.read(code))
            at = await self._store.attendance([invitation], actor)
            invitation.settle(at)
            was_open, was_seated = invitation.is_open, actor in invitation.people
            before = invitation.model_dump_json()
            edit(invitation, at)
            if was_open and invitation.model_dump_json() != before:
                invitation.changed_ms = at.now_ms
            invitation.note_attendance(at)
            swap = partial(
                self._store.swap,
                *(code, stored, invitation, at, actor),
                starts=was_open and invitation.has_started,
                # A stranger is not seated to wait out somebody's match.
                must_be_free=invitation.is_listed and actor in invitation.people and not was_seated,
            )
            if await self._seating.attempt(swap):
                return invitation, at
        raise StorageUnavailable

    async def change_all(self, account_id: str, edit: Callable[[Invitation], None]) -> None:
        """Those that are open, and in which it has a seat."""
        await self._change_each(await self.of(account_id), edit)

    async def remove_account(self, account_id: str, is_gone: bool) -> None:
        """From closed ones too, and from a rematch that nobody has offered yet."""
        naming = await self._get_all(await self._store.codes_naming(account_id))
        await self._change_each(naming, lambda each: each.remove(account_id, is_gone))

    async def change_if_kept(self, code: str, edit: Edit) -> tuple[Invitation, Attendance] | None:
        try:
            return await self.change(code, edit)
        except Refused as refusal:
            if refusal.reason is not Reason.INVITATION_NOT_FOUND:
                raise
        await self._store.unindex(code)
        return None

    async def _change_each(
        self, found: dict[str, Invitation], edit: Callable[[Invitation], None]
    ) -> None:
        """Tries the edit on what was read, and writes only those that it changes."""
        for code, invitation in found.items():
            if invitation.is_changed_by(edit):
                await self.change_if_kept(code, lambda each, _: edit(each))

    async def _get_all(self, codes: Sequence[str]) -> dict[str, Invitation]:
        found = {}
        for code, stored in (await self._store.read_all(codes)).items():
            try:
                found[code] = _parsed(stored)
            except ValidationError as error:  # The others go on.
                report_failure(error)
        return found


def _parsed(stored: bytes) -> Invitation:
    if not stored:
        raise invitation_not_found()
    return Invitation.model_validate_json(stored)
