"""bura.internal.v1.ArchiveService."""

import asyncio
import time
from collections.abc import AsyncIterator, Sized

import structlog

from bura.internal.v1 import archiving_pb2 as api
from bura.v1.standings_pb2 import FinishedMatch
from bura_archive.background.clock import now_ms
from bura_archive.background.group_commit import GroupCommit
from bura_archive.domain.matches import (
    TABLE_ID,
    HistoryKey,
    IncomingMatch,
    checked_account_id,
    malformed,
    milliseconds,
)
from bura_archive.storage import audit, erasing, history, matches, puzzles, results, reviews
from bura_archive.storage.database import Database
from bura_serving.calls.audit import cursor_of
from bura_serving.calls.pages import Page, bad_page_token
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused

log = structlog.get_logger()

_MAX_BATCH = 100
_MAX_ENTRY_ID_LENGTH, _MAX_DETAIL_LENGTH, _MAX_ENTRY_BYTES = 128, 1000, 8192
_SHORT_MATCH_BYTES = 50_000
_EXPORT_PAGE_SIZE = 50
_ERASE_SECONDS = 0.5


class ArchiveServicer:
    def __init__(self, database: Database, group_commit: GroupCommit, retry_window: float) -> None:
        self._window_ms = int(retry_window * 1000)
        self._database = database
        self._group_commit = group_commit

    async def StoreMatch(
        self, request: api.StoreMatchRequest, call: Call
    ) -> api.StoreMatchResponse:
        is_short = request.ByteSize() < _SHORT_MATCH_BYTES
        arrival = (
            IncomingMatch.checked(request)
            if is_short
            else await asyncio.to_thread(IncomingMatch.checked, request)
        )
        # If retention deleted it before it was confirmed, it would be sent again for ever.
        keep_until_ms = max(arrival.keep_until_ms, now_ms() + 2 * self._window_ms)
        await self._group_commit.store(arrival._replace(keep_until_ms=keep_until_ms))
        return api.StoreMatchResponse(confirm_after_ms=self._window_ms)

    async def ConfirmMatch(
        self, request: api.ConfirmMatchRequest, call: Call
    ) -> api.ConfirmMatchResponse:
        if TABLE_ID.fullmatch(request.table_id) and (
            archived_ms := await self._database.read(matches.archived_ms, request.table_id)
        ):
            age_ms = max(0, now_ms() - archived_ms)
            return api.ConfirmMatchResponse(confirm_after_ms=max(0, self._window_ms - age_ms))
        raise _no_such_table()

    async def StoreRatingChanges(
        self, request: api.StoreRatingChangesRequest, call: Call
    ) -> api.StoreRatingChangesResponse:
        _check_batch(request.matches)
        if not all(TABLE_ID.fullmatch(e.table_id) and len(e.changes) <= 4 for e in request.matches):
            raise malformed("Rating changes need a table's id, and there is one for each seat.")
        missing = await self._database.write(
            matches.store_rating_changes, request.matches, now_ms(), self._window_ms
        )
        return api.StoreRatingChangesResponse(missing_table_ids=missing)

    async def GetMatch(self, request: api.GetMatchRequest, call: Call) -> api.GetMatchResponse:
        if TABLE_ID.fullmatch(request.table_id) and (
            found := await self._database.read(matches.get, request.table_id)
        ):
            return found
        raise _no_such_table()

    async def ListPlayerMatches(
        self, request: api.ListPlayerMatchesRequest, call: Call
    ) -> api.ListPlayerMatchesResponse:
        page = Page.asked_for(request)
        if len(page.after) not in (0, len(HistoryKey(0, 0).cursor)):
            raise bad_page_token()
        wanted = history.Filter(
            checked_account_id(request.account_id),
            request.opponent_id and checked_account_id(request.opponent_id),
            request.variant or None,
            request.rated if request.HasField("rated") else None,
            is_public=request.public_only or None,
            is_scored=None if request.with_unscored else True,
        )
        rows = await self._database.read(history.page, wanted, page.after, page.size + 1)
        found = [FinishedMatch.FromString(row.summary) for row in rows]
        return api.ListPlayerMatchesResponse(
            matches=found[: page.size],
            next_page_token=page.next_token([HistoryKey.of(each).cursor for each in found]),
        )

    async def ExportMatches(
        self, request: api.ExportMatchesRequest, call: Call
    ) -> AsyncIterator[api.ExportMatchesResponse]:
        since_ms = milliseconds(request.since)
        cursor, end = results.Cursor(), await self._database.read(results.newest)
        while cursor < end:
            page = await self._database.read(results.page, cursor, end, since_ms, True, None)
            cursor = page.cursor
            for each in page.results:
                yield api.ExportMatchesResponse(
                    table_id=each.match.table.id, record_json=each.record_json
                )

    async def ExportPlayer(
        self, request: api.ExportPlayerRequest, call: Call
    ) -> AsyncIterator[api.ExportPlayerResponse]:
        account_id, read = checked_account_id(request.account_id), self._database.read
        wanted, cursor = history.Filter(account_id), b""
        while rows := await read(history.page, wanted, cursor, _EXPORT_PAGE_SIZE, True):
            for row in rows:
                found = matches.whole_match(row.summary, row.details)
                found.details.ClearField("log")
                cursor = HistoryKey.of(found.match).cursor
                yield api.ExportPlayerResponse(match=found)
        async for each in self._trainer_data(account_id):
            yield each
        cursor = b""
        while entries := await read(audit.page, account_id, cursor, _EXPORT_PAGE_SIZE):
            for entry in entries:
                yield api.ExportPlayerResponse(audit_entry=entry)
            cursor = cursor_of(entries[-1])

    async def EraseAccount(
        self, request: api.EraseAccountRequest, call: Call
    ) -> api.EraseAccountResponse:
        account_id, deadline = (
            checked_account_id(request.account_id),
            time.monotonic() + _ERASE_SECONDS,
        )
        response = api.EraseAccountResponse()
        while True:
            progress = await self._database.write(erasing.erase_some, account_id)
            response.done, response.matches = progress.is_done, response.matches + progress.changed
            if response.done or time.monotonic() > deadline:
                log.info("name erased", account_id=account_id, matches=response.matches)
                return response

    async def AppendAuditEntries(
        self, request: api.AppendAuditEntriesRequest, call: Call
    ) -> api.AppendAuditEntriesResponse:
        _check_batch(request.entries)
        for entry in request.entries:
            if not (entry.id and entry.action and milliseconds(entry.made_at)):
                raise malformed("An audit entry needs an id, a time and an action.")
            entry.detail = entry.detail[:_MAX_DETAIL_LENGTH]
            if len(entry.id) > _MAX_ENTRY_ID_LENGTH or entry.ByteSize() > _MAX_ENTRY_BYTES:
                raise malformed(
                    f"An audit entry has at most {_MAX_ENTRY_BYTES:,} bytes, "
                    f"and its id {_MAX_ENTRY_ID_LENGTH} characters."
                )
        await self._database.write(audit.append, request.entries)
        return api.AppendAuditEntriesResponse()

    async def ListAuditEntries(
        self, request: api.ListAuditEntriesRequest, call: Call
    ) -> api.ListAuditEntriesResponse:
        page = Page.asked_for(request)
        account_id = request.account_id and checked_account_id(request.account_id)
        entries = await self._database.read(audit.page, account_id, page.after, page.size + 1)
        return api.ListAuditEntriesResponse(
            entries=entries[: page.size],
            next_page_token=page.next_token(list(map(cursor_of, entries))),
        )

    async def _trainer_data(self, account_id: str) -> AsyncIterator[api.ExportPlayerResponse]:
        read, key, puzzle_id = self._database.read, None, ""
        while page := await read(reviews.progress_page, account_id, _EXPORT_PAGE_SIZE, before=key):
            for each in page.values():
                yield api.ExportPlayerResponse(progress=each)
            key = min(page)
        while entries := await read(puzzles.page, account_id, puzzle_id, _EXPORT_PAGE_SIZE):
            for entry in entries:
                yield api.ExportPlayerResponse(puzzle=entry)
            puzzle_id = entries[-1].puzzle_id
        if (standing := await read(puzzles.standing, account_id)).tried:
            yield api.ExportPlayerResponse(puzzle_standing=standing)


def _no_such_table() -> Refused:
    return Refused(Reason.TABLE_NOT_FOUND, "There is no such table.")


def _check_batch(batch: Sized) -> None:
    if len(batch) > _MAX_BATCH:
        raise malformed(f"A call takes at most {_MAX_BATCH}, and this one has {len(batch):,}.")
