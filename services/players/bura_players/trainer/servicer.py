"""bura.internal.v1.TrainerDataService."""

import asyncio
import re

from bura.internal.v1 import trainer_data_pb2 as api
from bura_players.checks import TABLE_ID, checked_account_id, malformed
from bura_players.matches import sharing
from bura_players.storage.database import Database
from bura_players.times import now_ms
from bura_players.trainer import puzzles, reviews
from bura_serving.calls.limits import check_request_id
from bura_serving.calls.rpc import Call

_PUZZLE_ID, _MOVE = re.compile("[0-9a-z-]{1,64}"), re.compile("[ -~]{1,64}")
_MOST_MISTAKES, _MOST_MATCHES, _MOST_SKIPPED = 10, 200, 100


class TrainerDataServicer:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def ReadReview(
        self, request: api.ReadReviewRequest, call: Call
    ) -> api.ReadReviewResponse:
        review = await self._database.read(reviews.get, _table_id(request.table_id))
        return api.ReadReviewResponse(review=review)

    async def StoreReview(
        self, request: api.StoreReviewRequest, call: Call
    ) -> api.StoreReviewResponse:
        table_id = _table_id(request.table_id)
        if not request.review.complete:
            raise malformed("Only a complete review is kept.")
        for seat in request.seats:
            _check_findings(table_id, seat)
        packed = await asyncio.to_thread(reviews.pack, request.review)
        version = request.review.coach_version
        kept = await self._database.write(reviews.store, table_id, packed, request.seats, version)
        return api.StoreReviewResponse(kept=kept)

    async def StoreFindings(
        self, request: api.StoreFindingsRequest, call: Call
    ) -> api.StoreFindingsResponse:
        _check_findings(_table_id(request.table_id), request.findings)
        kept = await self._database.write(reviews.store_findings, request)
        return api.StoreFindingsResponse(kept=kept)

    async def ReadProgress(
        self, request: api.ReadProgressRequest, call: Call
    ) -> api.ReadProgressResponse:
        account_id, read = checked_account_id(request.account_id), self._database.read
        count = min(request.match_count, _MOST_MATCHES)
        page = await read(reviews.progress_page, account_id, count, request.variant)
        left = await read(reviews.unreviewed, account_id, request.variant, request.coach_version)
        played = [match for match in page.values() if any(each.decisions for each in match.kinds)]
        return api.ReadProgressResponse(matches=reversed(played), unreviewed_table_ids=left)

    async def ReadPuzzles(
        self, request: api.ReadPuzzlesRequest, call: Call
    ) -> api.ReadPuzzlesResponse:
        checked_account_id(request.account_id)
        if len(request.skip_puzzle_ids) > _MOST_SKIPPED:
            raise malformed(f"At most {_MOST_SKIPPED} puzzles may be skipped.")
        _check_puzzle_ids(*request.skip_puzzle_ids, *filter(None, [request.puzzle_id]))
        return await self._database.read(puzzles.read, request)

    async def StoreAttempt(
        self, request: api.StoreAttemptRequest, call: Call
    ) -> api.StoreAttemptResponse:
        checked_account_id(request.account_id)
        _check_puzzle_ids(request.puzzle_id)
        check_request_id(request.request_id)
        if not (request.request_id and _MOVE.fullmatch(request.move)):
            raise malformed("An attempt needs a request id and a move.")
        return await self._database.write(puzzles.store_attempt, request, now_ms())

    async def ReadShare(self, request: api.ReadShareRequest, call: Call) -> api.ReadShareResponse:
        return await self._database.read(sharing.read, request.code)


def _table_id(given: str) -> str:
    if not TABLE_ID.fullmatch(given):
        raise malformed("A table's id is 24 hexadecimal digits.")
    return given


def _check_findings(table_id: str, findings: api.SeatFindings) -> None:
    places = {(each.source.hand, each.source.number) for each in findings.mistakes}
    is_own = all(each.source.table_id == table_id for each in findings.mistakes)
    if not (is_own and len(places) == len(findings.mistakes) <= _MOST_MISTAKES):
        raise malformed(f"A seat has up to {_MOST_MISTAKES} mistakes, all from this match.")


def _check_puzzle_ids(*given: str) -> None:
    if not all(map(_PUZZLE_ID.fullmatch, given)):
        raise malformed("That is not a puzzle's id.")
