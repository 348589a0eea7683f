"""Deleting an account, and taking its name out of all that is kept, here and in live play.

The intent is stored with the deletion, and each step is idempotent, so any replica finishes it.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import structlog
from sqlalchemy import Connection

from bura.v1.archive_pb2 import AuditEntry
from bura_players.accounts import rows as accounts
from bura_players.live_play import LivePlay
from bura_players.moderation import audit
from bura_players.privacy import erasing
from bura_players.privacy.erasing import Erasing
from bura_players.storage.database import Database
from bura_players.times import now_ms
from bura_serving.auth.revocations import Revocations
from bura_serving.refusals import Refused

log = structlog.get_logger()

_REVOCATION_MS = 2000
"""By then no service takes the account's tokens, so it reaches nothing new."""
_AT_ONCE, _LAPSED_AT_ONCE = 8, 10
_LEASE_MS, _RETRY_MS = 15_000, 500
_POLL_SECONDS = 0.5
_WAIT_SECONDS = 4
"""How long a deletion's answer waits for live play."""


class Erasure:
    def __init__(
        self,
        database: Database,
        live_play: LivePlay,
        revocations: Revocations,
        on_erased: Callable[[], None],
    ) -> None:
        self._database = database
        self._live_play = live_play
        self._revocations = revocations
        self._on_erased = on_erased

    async def erase(self, account_id: str, action: AuditEntry | None = None) -> None:
        """Returns once the account is gone, and its name too unless live play is away."""

        def begin(connection: Connection) -> None:
            erasing.begin(connection, account_id, now_ms())
            if action:
                audit.append(connection, [action])

        await self._database.write(begin)
        self._revocations.apply(erasing.revocation_of(account_id))
        with suppress(Refused, TimeoutError):
            async with asyncio.timeout(_WAIT_SECONDS):
                await self._leave_live_play(account_id)

    async def is_pending(self, account_id: str) -> bool:
        return await self._database.read(erasing.is_pending, account_id)

    async def keep_erasing(self) -> None:
        read, write = self._database.read, self._database.write
        while True:
            with suppress(Refused):
                while await read(erasing.due, now_ms(), 1):
                    leased = await write(erasing.lease, now_ms(), now_ms() + _LEASE_MS, _AT_ONCE)
                    await asyncio.gather(*map(self._go_on, leased))
            await asyncio.sleep(_POLL_SECONDS)

    async def keep_lapsing(self) -> None:
        while True:
            with suppress(Refused):
                while await self._database.read(accounts.expired, 1):
                    await self._database.write(erasing.lapse_some, now_ms(), _LAPSED_AT_ONCE)
                    await asyncio.sleep(_POLL_SECONDS / 10)  # Sign-ins need the writer too.
            await asyncio.sleep(_POLL_SECONDS * 2)

    async def _go_on(self, each: Erasing) -> None:
        write, account_id = self._database.write, each.account_id
        with suppress(Refused):
            while not await write(erasing.erase_some_names, account_id):
                pass
            is_cut_off = now_ms() >= each.erased_ms + _REVOCATION_MS
            if each.has_lapsed or (await self._leave_live_play(account_id) and is_cut_off):
                await write(erasing.finish, each)
                log.info("erasure finished", account_id=account_id)
                self._on_erased()
                return
        with suppress(Refused):
            await write(erasing.postpone, account_id, now_ms() + _RETRY_MS)

    async def _leave_live_play(self, account_id: str) -> bool:
        """A name flows from tickets and invitations to tables. Erasing goes the same way, so that
        nothing carries it to a place already done. Returns whether nothing is left."""
        write = self._database.write
        seats = await self._live_play.remove(account_id)
        if not (tables := await write(erasing.note_tables, account_id, seats)):
            return True
        unfinished = await self._live_play.erase_from_tables(account_id, tables)
        left = await write(erasing.note_tables, account_id, (), set(tables) - set(unfinished))
        return not (left or seats)
