"""bura.v1.ArchiveAdminService."""

import time
from collections.abc import AsyncIterator

import structlog

from bura.v1 import archive_pb2 as api
from bura_players.checks import malformed
from bura_players.matches import deliveries, pruning, results
from bura_players.matches.group_commit import GroupCommit
from bura_players.matches.webhooks import Webhook
from bura_players.moderation import audit
from bura_players.storage.database import Database
from bura_players.times import milliseconds, now_ms, timestamp
from bura_serving.calls.audit import audit_entry, reason_given, with_reason
from bura_serving.calls.rpc import Call
from bura_serving.refusals import draining

log = structlog.get_logger()

_HEARTBEAT_SECONDS = 10
_POLL_SECONDS = 0.5
_CLOCK_SKEW_MS = 60_000


class ArchiveAdminServicer:
    def __init__(
        self, database: Database, group_commit: GroupCommit, webhooks: list[Webhook]
    ) -> None:
        self.is_draining = False
        self._database = database
        self._group_commit = group_commit
        self._webhooks = webhooks

    async def StreamResults(
        self, request: api.StreamResultsRequest, call: Call
    ) -> AsyncIterator[api.StreamResultsResponse]:
        cursor, since_ms = results.Cursor.parse(request.cursor), milliseconds(request.since)
        end = await self._database.read(results.newest) if request.stop_at_end else None
        sent_at = time.monotonic()
        while not self.is_draining:
            page = await self._database.read(
                results.page, cursor, end, since_ms, request.with_records
            )
            cursor = page.cursor
            for each in page.results:
                yield api.StreamResultsResponse(
                    cursor=str(each.cursor), match=each.match, record_json=each.record_json
                )
                sent_at = time.monotonic()
            if end is not None and cursor.position >= end.position:
                return
            if time.monotonic() - sent_at >= _HEARTBEAT_SECONDS:
                yield api.StreamResultsResponse(cursor=str(cursor))
                sent_at = time.monotonic()
            if not page.results:
                await self._group_commit.next_commit(within=_POLL_SECONDS)
        raise draining()

    async def PruneMatches(
        self, request: api.PruneMatchesRequest, call: Call
    ) -> AsyncIterator[api.PruneMatchesResponse]:
        before_ms = milliseconds(request.before)
        if not request.HasField("before") or before_ms > now_ms() + _CLOCK_SKEW_MS:
            raise malformed("Give a time in the past, to delete the matches from before it.")
        if request.validate_only:
            count = await self._database.read(pruning.count, before_ms)
            yield api.PruneMatchesResponse(matches=count)
            return
        reason = reason_given(request.reason, call.caller)
        await self._record(
            call, "prune", with_reason(f"before {timestamp(before_ms).ToJsonString()}", reason)
        )
        deleted = 0
        yield api.PruneMatchesResponse()
        async for count in pruning.prune(self._database, pruning.finished_before(before_ms)):
            deleted += count
            yield api.PruneMatchesResponse(matches=deleted)
            if self.is_draining:
                raise draining()
        log.info("matches pruned by an operator", operator=call.caller.id, matches=deleted)

    async def ListWebhooks(
        self, request: api.ListWebhooksRequest, call: Call
    ) -> api.ListWebhooksResponse:
        listed = {each.id: api.Webhook(id=each.id, origin=each.origin) for each in self._webhooks}
        for webhook_id, standing in (await self._database.read(deliveries.standings)).items():
            standing.failures.extend(
                await self._database.read(deliveries.latest_failures, webhook_id)
            )
            listed.setdefault(webhook_id, api.Webhook()).MergeFrom(standing)
        return api.ListWebhooksResponse(webhooks=listed.values())

    async def RetryWebhooks(
        self, request: api.RetryWebhooksRequest, call: Call
    ) -> api.RetryWebhooksResponse:
        await self._record(call, "retry-webhooks")
        webhook_ids = [each.id for each in self._webhooks]
        count = await self._database.write(deliveries.retry_all, webhook_ids, now_ms())
        return api.RetryWebhooksResponse(deliveries=count)

    async def _record(self, call: Call, action: str, detail: str = "") -> None:
        entry = audit_entry(call.caller.id, action, detail=detail)
        await self._database.write(audit.append, [entry])
