"""The drawn face that a player has chosen, by its number."""

from sqlalchemy import Connection, select

from bura_players.accounts import rows
from bura_players.accounts.account import account_not_found
from bura_players.checks import malformed
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.accounts import faces

_HIGHEST = 64


def face_of(connection: Connection, account_id: str) -> int:
    return connection.scalar(select(faces.c.face).where(faces.c.account_id == account_id)) or 0


def set_face(connection: Connection, account_id: str, face: int) -> None:
    if face > _HIGHEST:
        raise malformed(f"A face has a number up to {_HIGHEST}.")
    if not rows.find_profile(connection, account_id):
        raise account_not_found()
    upsert(connection, faces, [{"account_id": account_id, "face": face}])
