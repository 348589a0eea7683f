"""The payloads that tell other replicas, by pub/sub, that a table has changed.

The first byte is the kind. commit.lua publishes `E`, sync.lua `P`, and chat.lua `C`. Replicas of
two releases share these channels during a rollout, so a kind's layout never changes.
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


class ChatChanged(NamedTuple):
    """It carries nothing: the receiver reads the chat from Redis."""


def decode(payload: bytes) -> EntriesAppended | PresenceChanged | ChatChanged | None:
    """None for a kind that only a later release knows."""
    if payload.startswith(b"E"):
        return EntriesAppended(int.from_bytes(payload[1:5]), list(split_frames(payload[5:])))
    if payload.startswith(b"P"):
        return PresenceChanged(payload[1])
    return ChatChanged() if payload == b"C" else None
