"""Deleting an account, and taking its name out of what other players keep.

The intent is stored first and the work is idempotent, so any matchmaker finishes it after a crash.
"""

import time

import structlog

from bura_matchmaker.accounts.accounts import Accounts
from bura_matchmaker.archive import Archive
from bura_matchmaker.lobby.live_play import LivePlay
from bura_matchmaker.lobby.removal import REVOCATION_SECONDS
from bura_matchmaker.privacy.table_data import TableData
from bura_matchmaker.standings.standings import DELETION_SECONDS, Standings
from bura_matchmaker.worklist import RETRY_SECONDS, Worklist, one_by_one
from bura_serving.calls.audit import AuditLog
from bura_serving.redis.client import Redis

log = structlog.get_logger()


class Erasure:
    def __init__(
        self,
        redis: Redis,
        accounts: Accounts,
        standings: Standings,
        live_play: LivePlay,
        tables: TableData,
        audit: AuditLog,
        archive: Archive | None,
    ) -> None:
        self._accounts = accounts
        self._standings = standings
        self._live_play = live_play
        self._tables = tables
        self._audit = audit
        self._archive = archive
        self._erased = Worklist(redis, "bura:{erasures}:erased", batch_size=4, lease_seconds=60)
        self._deleted = Worklist(redis, "bura:{erasures}:deleted", batch_size=4, lease_seconds=60)

    async def delete(self, account_id: str, name: str) -> None:
        """At its owner's wish. Erasing from Redis reads every match there, which no player may set
        off, and those expire. So the name leaves only the archive, which may keep it for good."""
        if self._archive:
            await self._deleted.add(account_id, at=time.time() + DELETION_SECONDS, durable=True)
        await self._delete(account_id, name)
        if self._archive:
            await self._deleted.add(account_id, at=time.time())

    async def erase(self, account_id: str, name: str) -> None:
        """At an operator's command. Returns once the account itself is gone."""
        await self._erased.add(account_id, at=time.time() + REVOCATION_SECONDS, durable=True)
        await self._delete(account_id, name)

    async def is_pending(self, account_id: str) -> bool:
        return await self._erased.has(account_id)

    async def keep_erasing(self) -> None:
        await self._erased.keep_working(one_by_one(self._erase_everywhere))

    async def keep_erasing_deleted(self) -> None:
        if self._archive:
            await self._deleted.keep_working(one_by_one(self._erase_from_archive))

    async def _delete(self, account_id: str, name: str) -> None:
        async with (
            self._standings.cascade_deletion(account_id),
            self._live_play.removing(account_id),
        ):
            await self._accounts.delete(account_id, name)

    async def _erase_from_archive(self, account_id: str) -> None:
        if self._archive and not await self._accounts.store.get(account_id):
            await self._archive.erase(account_id)

    async def _erase_everywhere(self, account_id: str) -> float | None:
        """A name flows from tickets and invitations to tables, and on to histories and the
        archive. Erasing goes the same way, so that nothing carries it to a place already done."""
        if account := await self._accounts.store.get(account_id):
            await self._delete(account_id, account.name)
            return time.time() + REVOCATION_SECONDS
        await self._live_play.erase_name(account_id)
        live = [each.table.id for each in await self._live_play.tables_of(account_id)]
        is_complete = await self._tables.erase(account_id, live)
        await self._standings.history.erase_name(account_id)
        await self._audit.erase_details(account_id)
        await self._erase_from_archive(account_id)
        if live or not is_complete:
            return time.time() + RETRY_SECONDS
        log.info("erasure finished", account_id=account_id)
        return None
