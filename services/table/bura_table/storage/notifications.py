"""The payloads that tell other replicas, by pub/sub, that a table has changed.

The first byte is the kind. commit.lua publishes `E`, sync.lua `P`, and other scripts `C`.
"""

from typing import NamedTuple

from bura_table.storage.packing import split_frames


class EntriesAppended(NamedTuple):
    log_length: int
    """With these entries included."""
    entries: list[bytes]


class PresenceChanged(NamedTuple):
    connected: int
    """Seats, as a bit mask."""


class SyncNeeded(NamedTuple):
    """The chat, the options or the log has changed, and the receiver reads it from Redis."""


def decode(payload: bytes) -> EntriesAppended | PresenceChanged | SyncNeeded:
    if payload.startswith(b"E"):
        return EntriesAppended(int.from_bytes(payload[1:5]), list(split_frames(payload[5:])))
    if payload.startswith(b"P"):
        return PresenceChanged(payload[1])
    return SyncNeeded()
