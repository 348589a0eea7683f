"""What each account has done with puzzles, and the mistakes that are due to come back."""

import hashlib
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, false, func, select

from bura.internal.v1 import trainer_data_pb2 as api
from bura.v1 import puzzle_pb2
from bura_players.accounts.erased import erased_among
from bura_players.storage.schema.trainer import puzzle_entries, puzzle_ratings
from bura_players.times import timestamp
from bura_players.trainer.puzzle_rating import PuzzleRating
from bura_serving.refusals import Reason, Refused

_column = puzzle_entries.c
_STATUS = {True: puzzle_pb2.PUZZLE_STATUS_SOLVED, False: puzzle_pb2.PUZZLE_STATUS_FAILED}


def standing(connection: Connection, account_id: str) -> puzzle_pb2.PuzzleStanding:
    found = _rating(connection, account_id)
    return puzzle_pb2.PuzzleStanding(
        rating=found.rating,
        deviation=found.deviation,
        tried=found.tried,
        solved=found.solved,
        mistakes_due=connection.scalar(select(func.count()).where(_unsolved(account_id))) or 0,
    )


def read(connection: Connection, request: api.ReadPuzzlesRequest) -> api.ReadPuzzlesResponse:
    account_id, row = request.account_id, None
    if request.next_mistake:
        waiting = _unsolved(account_id), _column.puzzle_id.not_in(list(request.skip_puzzle_ids))
        in_turn = select(puzzle_entries).order_by(_column.changed_ms, _column.puzzle_id)
        row = connection.execute(in_turn.where(*waiting).limit(1)).first()
    elif request.puzzle_id:
        row = _find(connection, account_id, request.puzzle_id)
    mined = _column.account_id == account_id, _column.mistake.is_(None)
    tried = connection.execute(select(_column.puzzle_id, _column.is_solved).where(*mined))
    return api.ReadPuzzlesResponse(
        tried={puzzle_id: _STATUS[is_solved] for puzzle_id, is_solved in tried},
        standing=standing(connection, account_id),
        entry=_entry(row) if row else None,
    )


def page(connection: Connection, account_id: str, after: str, size: int) -> list[api.PuzzleEntry]:
    later = _column.account_id == account_id, _column.puzzle_id > after
    query = select(puzzle_entries).where(*later).order_by(_column.puzzle_id).limit(size)
    return list(map(_entry, connection.execute(query)))


def replace_mistakes(
    connection: Connection,
    account_id: str,
    mistakes: Sequence[api.Mistake],
    finished_ms: int,
    position: int,
) -> None:
    """Those of one match. One that was put right stays so, and the rest keep their places."""
    of_match = _column.account_id == account_id, _column.position == position
    rows = connection.execute(select(puzzle_entries).where(*of_match))
    earlier = {row.puzzle_id: row for row in rows}
    connection.execute(puzzle_entries.delete().where(*of_match, _column.is_solved == false()))
    for mistake in mistakes:
        source, packed = mistake.source, mistake.SerializeToString()
        puzzle_id = f"{source.table_id}-{source.hand}-{source.number}"
        if (row := earlier.get(puzzle_id)) and row.is_solved:
            continue
        key = {"account_id": account_id, "puzzle_id": puzzle_id, "position": position}
        due = {"is_solved": False, "changed_ms": row.changed_ms if row else finished_ms}
        connection.execute(puzzle_entries.insert(), key | due | {"mistake": packed})


def store_attempt(
    connection: Connection, attempt: api.StoreAttemptRequest, now_ms: int
) -> api.StoreAttemptResponse:
    account_id, change = attempt.account_id, None
    digest = hashlib.sha256(attempt.request_id.encode()).digest()[:16]
    outcome = {"is_solved": attempt.correct, "changed_ms": now_ms}
    row = _find(connection, account_id, attempt.puzzle_id)
    if row and row.first_request == digest:
        if row.first_move != attempt.move:
            raise Refused(Reason.REQUEST_ID_REUSED, "That request id was used for another move.")
        change = row.rating_change
    elif row and not row.is_solved:
        own = _is_entry(account_id, attempt.puzzle_id)
        connection.execute(puzzle_entries.update().where(own), outcome)
    elif not row and attempt.puzzle_rating and not erased_among(connection, [account_id]):
        change = _rate(connection, attempt)
        first = {"first_request": digest, "first_move": attempt.move, "rating_change": change}
        key = {"account_id": account_id, "puzzle_id": attempt.puzzle_id}
        connection.execute(puzzle_entries.insert(), key | outcome | first)
    return api.StoreAttemptResponse(standing=standing(connection, account_id), rating_change=change)


def _rate(connection: Connection, attempt: api.StoreAttemptRequest) -> int:
    before = _rating(connection, attempt.account_id)
    after = before.after(attempt.puzzle_rating, attempt.correct)
    own = puzzle_ratings.c.account_id == attempt.account_id
    writing = puzzle_ratings.update().where(own) if before.tried else puzzle_ratings.insert()
    connection.execute(writing.values(account_id=attempt.account_id, **after._asdict()))
    return after.rating - before.rating


def _rating(connection: Connection, account_id: str) -> PuzzleRating:
    query = select(*(puzzle_ratings.c[name] for name in PuzzleRating._fields))
    row = connection.execute(query.where(puzzle_ratings.c.account_id == account_id)).first()
    return PuzzleRating(*row) if row else PuzzleRating()


def _unsolved(account_id: str) -> ColumnElement[bool]:
    return (_column.account_id == account_id) & (_column.is_solved == false())


def _is_entry(account_id: str, puzzle_id: str) -> ColumnElement[bool]:
    return (_column.account_id == account_id) & (_column.puzzle_id == puzzle_id)


def _find(connection: Connection, account_id: str, puzzle_id: str) -> Row[Any] | None:
    query = select(puzzle_entries).where(_is_entry(account_id, puzzle_id))
    return connection.execute(query).first()


def _entry(row: Row[Any]) -> api.PuzzleEntry:
    return api.PuzzleEntry(
        puzzle_id=row.puzzle_id,
        status=_STATUS[row.is_solved],
        changed_at=timestamp(row.changed_ms),
        mistake=api.Mistake.FromString(row.mistake) if row.mistake else None,
        first_move=row.first_move,
        rating_change=row.rating_change,
    )
