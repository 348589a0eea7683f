"""Players' reports in Redis, until they are dismissed or outlive the retention of records."""

import time
from typing import Any

from bura.v1 import admin_pb2
from bura_serving.calls.pages import Page
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused
from bura_table.storage.keys import REPORT_KEYS

_REPORTS = Script(__file__, "reports")


class Reports:
    def __init__(self, redis: Redis, keep_days: float) -> None:
        self._redis = redis
        self._keep_seconds = keep_days * 86_400

    async def add(self, report: admin_pb2.Report) -> None:
        report.made_at.GetCurrentTime()
        subject = f"{report.table.id}-{report.reporter_seat}-{report.reported_seat}"
        report.id = f"{_sortable(time.time())}.{subject}"
        if not await self._run("add", report.id, report.SerializeToString()):
            raise Refused(
                Reason.TOO_MANY_REPORTS, "The operators have too many reports unread.", 600
            )

    async def page(self, page: Page) -> admin_pb2.ListReportsResponse:
        stored = await self._run("list", page.after, page.size + 1)
        reports = list(map(admin_pb2.Report.FromString, stored))
        return admin_pb2.ListReportsResponse(
            reports=reports[: page.size],
            next_page_token=page.next_token([report.id.encode() for report in reports]),
        )

    async def dismiss(self, report_id: str) -> None:
        await self._run("dismiss", report_id)

    async def _run(self, action: str, *details: str | bytes | int) -> Any:
        oldest_kept = _sortable(max(0, time.time() - self._keep_seconds))
        return await self._redis.run(_REPORTS, REPORT_KEYS, action, oldest_kept, *details)


def _sortable(seconds: float) -> str:
    return f"{seconds * 1000:015.0f}"
