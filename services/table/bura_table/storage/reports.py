"""Players' reports in Redis, until they are dismissed or outlive the retention of records."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

from bura.v1.admin_pb2 import Report
from bura_serving.calls.pages import Page
from bura_serving.calls.text import ERASED_NAME
from bura_serving.redis.client import Redis, StorageUnavailable
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused
from bura_table.storage.keys import REPORT_KEYS

MAX_REPORTS_ON_A_SEAT = 10

_ADD = Script(__file__, "reports")
_OTHERS = Script(__file__, "reports", when_full=True)  # An operator must be able to free space.
_BATCH_SIZE = 50
_EXPIRY_SECONDS = 30


class Reports:
    def __init__(self, redis: Redis, keep_days: float) -> None:
        self._redis = redis
        self._keep_seconds = keep_days * 86_400

    async def add(self, report: Report) -> None:
        """One that repeats an earlier report in full, chat included, is taken for a retry."""
        content, heading = report.SerializeToString(deterministic=True), Report()
        heading.made_at.GetCurrentTime()
        subject = f"{report.table.id}-{report.reporter_seat}-{report.reported_seat}"
        for number in range(MAX_REPORTS_ON_A_SEAT):
            heading.id = f"{_sortable(time.time())}.{subject}" + (f"-{number}" if number else "")
            outcome = await self._run("add", heading.id, heading.SerializeToString(), content)
            if outcome == b"kept":
                return
            if outcome == b"full":
                raise _too_many("The operators have too many reports unread.")
        raise _too_many(f"Your {MAX_REPORTS_ON_A_SEAT} reports on that seat are still unread.")

    async def page(
        self, page: Page, account_id: str, seats_of: Callable[[Report], tuple[int, ...]]
    ) -> tuple[list[Report], str]:
        """With an `account_id`, only the reports in which it has one of those seats."""
        reports = []
        async for report, _ in self._naming(account_id, page.after):
            seated = [report.table.players[seat].account_id for seat in seats_of(report)]
            if not account_id or account_id in seated:
                reports.append(report)
            if len(reports) > page.size:
                break
        return reports[: page.size], page.next_token([report.id.encode() for report in reports])

    async def dismiss(self, report_id: str) -> Report | None:
        """Returns it, if there was one."""
        stored = await self._run("dismiss", report_id)
        return Report.FromString(stored) if stored else None

    async def erase(self, account_id: str) -> bool:
        """Takes out an account's name, notes and chat. False means that it must be done again."""
        is_done = True
        async for report, stored in self._naming(account_id, b""):
            for seat, player in enumerate(report.table.players):
                if player.account_id == account_id:
                    _erase_seat(report, seat)
            if (edited := report.SerializeToString()) != stored:
                is_done &= bool(await self._run("swap", report.id, stored, edited))
        return is_done

    async def keep_expiring(self) -> None:
        while True:
            with suppress(StorageUnavailable):
                while await self._run("expire"):
                    pass
            await asyncio.sleep(max(1, min(_EXPIRY_SECONDS, self._keep_seconds)))

    async def _naming(self, text: str, after: bytes) -> AsyncIterator[tuple[Report, bytes]]:
        """Those that have `text` anywhere, each also as it is stored."""
        after = max(after, self._oldest_kept().encode())
        while after:
            after, found = await self._run("list", after, _BATCH_SIZE, text)
            for stored in found:
                yield Report.FromString(stored), stored

    async def _run(self, action: str, *details: str | bytes | int) -> Any:
        return await self._redis.run(
            _ADD if action == "add" else _OTHERS,
            REPORT_KEYS,
            *(action, self._oldest_kept(), *details),
            durable=action in ("add", "swap"),
        )

    def _oldest_kept(self) -> str:
        return _sortable(max(0, time.time() - self._keep_seconds))


def _erase_seat(report: Report, seat: int) -> None:
    report.table.players[seat].name = ERASED_NAME
    others = [message for message in report.chat if message.seat != seat]
    report.ClearField("chat")
    report.chat.extend(others)
    if report.reporter_seat == seat:
        report.note = ""


def _too_many(sentence: str) -> Refused:
    return Refused(Reason.TOO_MANY_REPORTS, sentence, retry_after=600)


def _sortable(seconds: float) -> str:
    return f"{seconds * 1000:015.0f}"
