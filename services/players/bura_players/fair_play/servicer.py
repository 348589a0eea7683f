"""bura.internal.v1.ScreeningService."""

from collections.abc import Sequence

from sqlalchemy import Connection

from bura.internal.v1 import screening_pb2 as api
from bura_players.accounts import rows as accounts
from bura_players.checks import TABLE_ID, malformed
from bura_players.fair_play import findings, queue
from bura_players.storage.database import Database
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.fair_play import coach_questions
from bura_players.times import milliseconds
from bura_serving.calls.rpc import Call

_MAX_QUESTIONS = 2000


class ScreeningServicer:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def LeaseMatch(
        self, request: api.LeaseMatchRequest, call: Call
    ) -> api.LeaseMatchResponse:
        if await self._database.read(queue.next_due) is None:
            return api.LeaseMatchResponse()
        return await self._database.write(queue.lease)

    async def StoreEvidence(
        self, request: api.StoreEvidenceRequest, call: Call
    ) -> api.StoreEvidenceResponse:
        if not TABLE_ID.fullmatch(request.table_id):
            raise malformed("A table's id is 24 hexadecimal digits.")
        await self._database.write(findings.store, request.table_id, request.seats)
        return api.StoreEvidenceResponse()

    async def StoreQuestions(
        self, request: api.StoreQuestionsRequest, call: Call
    ) -> api.StoreQuestionsResponse:
        if len(request.questions) > _MAX_QUESTIONS:
            raise malformed(f"A call takes at most {_MAX_QUESTIONS:,} questions.")
        await self._database.write(_keep, request.questions)
        return api.StoreQuestionsResponse()


def _keep(connection: Connection, questions: Sequence[api.Question]) -> None:
    present = accounts.profiles(connection, {each.account_id for each in questions})
    rows = [
        {"account_id": e.account_id, "digest": e.digest, "asked_ms": milliseconds(e.asked_at)}
        for e in questions
        if e.account_id in present
    ]
    upsert(connection, coach_questions, rows)
