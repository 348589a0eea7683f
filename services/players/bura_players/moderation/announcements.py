"""What a host says to everyone, for a time."""

import re

from sqlalchemy import Connection, func, select

from bura.internal.v1.feed_pb2 import Change
from bura.v1.notice_pb2 import Announcement
from bura_players.checks import malformed
from bura_players.feed import changes
from bura_players.storage.schema.moderation import announcements
from bura_players.times import milliseconds, now_ms, timestamp
from bura_serving.calls.text import clean_text
from bura_serving.refusals import Reason, Refused

_MOST, _MAX_LANGUAGES, _MAX_LENGTH = 20, 20, 300
_LANGUAGE = re.compile("[a-z]{2,3}(-[a-z0-9]{2,8})?")


def checked(asked: Announcement, announcement_id: str) -> Announcement:
    texts = {
        language.strip().lower(): clean_text(text, "An announcement", _MAX_LENGTH)
        for language, text in asked.texts.items()
    }
    if not (0 < len(texts) <= _MAX_LANGUAGES and all(texts.values())):
        raise malformed(f"An announcement has a text in each of 1 to {_MAX_LANGUAGES} languages.")
    if not all(map(_LANGUAGE.fullmatch, texts)):
        raise malformed("Name each language by its code, such as en or ka.")
    starts_ms = max(milliseconds(asked.starts_at), now_ms())
    if milliseconds(asked.ends_at) <= starts_ms:
        raise malformed("An announcement needs an end, after its start and still to come.")
    return Announcement(
        id=announcement_id, texts=texts, starts_at=timestamp(starts_ms), ends_at=asked.ends_at
    )


def add(connection: Connection, made: Announcement) -> bool:
    """Returns whether it is new."""
    column = announcements.c
    connection.execute(announcements.delete().where(column.ends_ms <= now_ms()))
    if connection.scalar(select(column.id).where(column.id == made.id)):
        return False
    if connection.execute(select(func.count()).select_from(announcements)).scalar_one() >= _MOST:
        sentence = f"There are {_MOST} announcements already. Take one down first."
        raise Refused(Reason.TOO_MANY_ANNOUNCEMENTS, sentence, 60)
    times = {"starts_ms": milliseconds(made.starts_at), "ends_ms": milliseconds(made.ends_at)}
    row = {"id": made.id, "is_told": False, "announcement": made.SerializeToString()}
    connection.execute(announcements.insert(), row | times)
    tell_of_started(connection)
    return True


def delete(connection: Connection, announcement_id: str) -> bool:
    if was_there := connection.execute(
        announcements.delete().filter_by(id=announcement_id)
    ).rowcount:
        changes.append(connection, [Change(announcements=True)])
    return bool(was_there)


def listed(connection: Connection, only_started: bool = False) -> list[Announcement]:
    query = select(announcements).where(announcements.c.ends_ms > (now := now_ms()))
    rows = sorted(connection.execute(query), key=lambda row: row.starts_ms)
    shown = (row for row in rows if row.starts_ms <= now or not only_started)
    return [Announcement.FromString(row.announcement) for row in shown]


def has_untold(connection: Connection) -> bool:
    column = announcements.c
    return bool(
        connection.scalar(select(column.id).where(~column.is_told, column.starts_ms <= now_ms()))
    )


def tell_of_started(connection: Connection) -> None:
    due = (
        announcements.update().filter_by(is_told=False).where(announcements.c.starts_ms <= now_ms())
    )
    if connection.execute(due.values(is_told=True)).rowcount:
        changes.append(connection, [Change(announcements=True)])
