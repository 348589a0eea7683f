"""Links by which anyone can see a player's match, or one position of it, from their seat."""

import json
import re
import secrets
from typing import Any

from sqlalchemy import Connection, Row, func, select

from bura.internal.v1.trainer_data_pb2 import ReadShareResponse
from bura.v1.standings_pb2 import CreateShareRequest, Share
from bura_players.accounts import rows as accounts
from bura_players.accounts.account import account_not_found
from bura_players.checks import TABLE_ID, malformed
from bura_players.matches import store
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.matches import matches, shares
from bura_players.times import timestamp
from bura_serving.refusals import Reason, Refused

MOST_SHARES = 500

_CODE = re.compile(r"[0-9a-f]{32}")


def create(connection: Connection, account_id: str, asked: CreateShareRequest, now: int) -> Share:
    if not accounts.find_profile(connection, account_id):
        raise account_not_found()
    record_json, _ = _record_and_seat(connection, asked.table_id, account_id)
    hands = json.loads(record_json)["hands"]
    most_moves = len(hands[asked.hand - 1]["moves"]) if 0 < asked.hand <= len(hands) else 0
    if not hands or asked.hand > len(hands) or asked.moves > most_moves:
        raise malformed("That match has no such position.")
    key = {"account_id": account_id, "table_id": asked.table_id}
    place = {"hand": asked.hand, "moves": asked.moves}
    same = select(shares).filter_by(**key, **place).where(shares.c.code.is_not(None))
    if not connection.execute(same).first():
        count = select(func.count(shares.c.code)).where(shares.c.account_id == account_id)
        if (connection.scalar(count) or 0) >= MOST_SHARES:
            sentence = f"You have shared {MOST_SHARES} links, which is the limit. Withdraw one."
            raise Refused(Reason.TOO_MANY_SHARES, sentence)
        position = connection.scalar(select(matches.c.position).filter_by(table_id=asked.table_id))
        made = {"position": position, "code": secrets.token_hex(16), "created_ms": now}
        upsert(connection, shares, [key | place | made])
    return _message(connection.execute(same).one())


def made_by(connection: Connection, account_id: str) -> list[Share]:
    own = select(shares).where(shares.c.account_id == account_id, shares.c.code.is_not(None))
    return list(map(_message, connection.execute(own.order_by(shares.c.created_ms.desc()))))


def withdraw(connection: Connection, account_id: str, code: str) -> None:
    if _CODE.fullmatch(code):
        own = shares.update().where(shares.c.account_id == account_id, shares.c.code == code)
        connection.execute(own.values(code=None))


def read(connection: Connection, code: str) -> ReadShareResponse:
    query = select(shares).where(shares.c.code == code.lower())
    if not (_CODE.fullmatch(code.lower()) and (row := connection.execute(query).first())):
        sentence = "Nothing is shared by that link. It may have been withdrawn."
        raise Refused(Reason.SHARE_NOT_FOUND, sentence)
    record_json, seat = _record_and_seat(connection, row.table_id, row.account_id)
    return ReadShareResponse(record_json=record_json, seat=seat, hand=row.hand, moves=row.moves)


def _record_and_seat(connection: Connection, table_id: str, account_id: str) -> tuple[str, int]:
    found = store.get(connection, table_id) if TABLE_ID.fullmatch(table_id) else None
    seated = [player.account_id for player in found.match.table.players] if found else []
    if not found or account_id not in seated or not found.details.record_json:
        raise Refused(Reason.TABLE_NOT_FOUND, "You have no finished match at that table.")
    return found.details.record_json, seated.index(account_id)


def _message(row: Row[Any]) -> Share:
    return Share(
        code=row.code,
        table_id=row.table_id,
        hand=row.hand,
        moves=row.moves,
        created_at=timestamp(row.created_ms),
    )
