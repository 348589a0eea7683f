"""Gives the archive each match's rating changes, and then drops the match from Redis's histories.

The table service sends the match itself. It leaves a history only once the archive has had both for
the retry window. Until then the changes are sent again, since a failover can lose a commit.
"""

import asyncio
import time

from google.protobuf.message import DecodeError

from bura.v1.standings_pb2 import FinishedMatch
from bura_matchmaker.archive import Archive
from bura_matchmaker.standings.history import BATCH_SIZE, History
from bura_matchmaker.worklist import RETRY_SECONDS, Worklist
from bura_serving.redis.client import Redis
from bura_serving.runtime.tasks import report_failure

_LONGEST_WAIT_SECONDS = 3600

_Entry = tuple[str, FinishedMatch]
"""Whose history it is in, and the match."""


class HistoryMover:
    def __init__(self, redis: Redis, history: History, archive: Archive) -> None:
        self._redis = redis
        self._history = history
        self._archive = archive
        self._due = Worklist(redis, "bura:{histories}:unmoved", batch_size=50, lease_seconds=10)
        self._started_at = time.time()

    async def schedule(self, account_ids: list[str]) -> None:
        await self._due.add(*account_ids, at=time.time())

    async def schedule_all(self) -> None:
        self._started_at = time.time()
        async for account_ids in self._history.scan_ids():
            await self.schedule(account_ids)

    async def keep_moving(self) -> None:
        await self._due.keep_working(self._move)

    async def _move(self, account_ids: list[str]) -> dict[str, float | None]:
        left: list[_Entry] = []
        entries: list[_Entry] = []
        for account_id in account_ids:
            try:
                async for batch in self._history.batches(account_id):
                    if len(entries) + len(batch) > BATCH_SIZE:
                        left += await self._hand_over(entries)
                        entries = []
                    entries += [(account_id, match) for match in batch]
            except DecodeError as error:  # The other histories go on.
                report_failure(error)
        left += await self._hand_over(entries)
        again = {account_id: self._retry_at(match) for account_id, match in reversed(left)}
        return {account_id: again.get(account_id) for account_id in account_ids}

    async def _hand_over(self, entries: list[_Entry]) -> list[_Entry]:
        """Returns the newest of each account's that must stay for now."""
        matches = {match.table.id: match for _, match in entries}
        missing = set(matches)
        if matches and not self._redis.watch.marks.hold:
            missing = await self._archive.store_rating_changes(list(matches.values()))
        moved: dict[str, list[FinishedMatch]] = {}
        left: dict[str, FinishedMatch] = {}
        for account_id, match in entries:
            if match.table.id in missing or self._redis.watch.marks.hold:
                left.setdefault(account_id, match)
            else:
                moved.setdefault(account_id, []).append(match)
        await asyncio.gather(*(self._history.remove(*each) for each in moved.items()))
        return list(left.items())

    def _retry_at(self, match: FinishedMatch) -> float:
        """Doubles the time for which the archive could have had it."""
        now = time.time()
        waited = now - max(match.finished_at.seconds, self._started_at)
        return now + min(max(waited, RETRY_SECONDS), _LONGEST_WAIT_SECONDS)
