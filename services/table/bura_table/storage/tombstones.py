"""What stands in for a log that has left Redis, so that a late CreateTable cannot open it again."""

import zlib
from typing import NamedTuple

from bura.v1 import game_pb2

PREFIX = zlib.compress(b"")
"""A tombstone has the packed log's key. No packed log starts with this, since none is empty."""

_TAG_END, _HASH_END = len(PREFIX) + 8, len(PREFIX) + 40


class Tombstone(NamedTuple):
    tag: str
    """Of the final position."""
    secret_hash: str
    result: game_pb2.MatchResult

    def encode(self) -> bytes:
        if self == DAMAGED:
            return PREFIX
        return PREFIX + bytes.fromhex(self.tag + self.secret_hash) + self.result.SerializeToString()

    @classmethod
    def decode(cls, stored: bytes) -> "Tombstone | None":
        """None for a packed log."""
        if not stored.startswith(PREFIX):
            return None
        if stored == PREFIX:
            return DAMAGED
        return cls(
            stored[len(PREFIX) : _TAG_END].hex(),
            stored[_TAG_END:_HASH_END].hex(),
            game_pb2.MatchResult.FromString(stored[_HASH_END:]),
        )


DAMAGED = Tombstone("", "", game_pb2.MatchResult(end=game_pb2.MATCH_END_CANCELLED))
"""Of a table whose log could not be read at all."""
DAMAGED_SECONDS = 7 * 86_400
"""How long a damaged log is kept for its host to look at. It holds names, so it must expire."""


class Remains(NamedTuple):
    """What Redis keeps of a finished table once every consumer has its match."""

    tombstone: bytes
    """Encoded. With none, the packed log itself stays."""
    seconds: int
