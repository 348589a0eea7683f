"""The words that the host does not allow, as they are stored."""

from collections.abc import Sequence

import regex
from sqlalchemy import Connection, select

from bura.internal.v1.feed_pb2 import Change
from bura_players.checks import malformed
from bura_players.feed import changes
from bura_players.storage.schema.moderation import blocked_words
from bura_serving.calls.text import clean_text
from bura_serving.language.word_list import MAX_WORD_LENGTH

_MOST = 2000
_ENTRY = regex.compile(r"\*?[\p{L}\p{M}\p{N}@$!]{2,}\*?")


def checked(asked: Sequence[str]) -> list[str]:
    if len(asked) > _MOST:
        raise malformed(f"The list has at most {_MOST:,} words, and this one {len(asked):,}.")
    words = {clean_text(each, "A word", MAX_WORD_LENGTH).casefold() for each in asked} - {""}
    if wrong := min((each for each in words if not _ENTRY.fullmatch(each)), default=""):
        raise malformed(
            f'"{wrong}" is not one word of two letters or more, with any * at its ends.'
        )
    return sorted(words)


def read(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(blocked_words.c.word)))


def replace(connection: Connection, words: Sequence[str]) -> None:
    connection.execute(blocked_words.delete())
    if words:
        connection.execute(blocked_words.insert(), [{"word": each} for each in words])
    changes.append(connection, [Change(blocked_words=True)])
