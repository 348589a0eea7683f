"""The requests that a bot sent and the responses that it got, for checking afterwards."""

import time
from dataclasses import dataclass, field

from bura.v1 import game_pb2, table_pb2
from bura_client import BuraError


@dataclass
class Attempt:
    """One call to make a move. A cancelled one has neither outcome."""

    request_id: str
    expected: game_pb2.Position
    move: game_pb2.Move
    stored_at: game_pb2.Position | None = None
    refusal: BuraError | None = None
    updates_seen: int = 0
    """How many of its sitting's updates the bot had read when it made the call."""
    began_at: float = field(default_factory=time.monotonic)
    ended_at: float | None = None


@dataclass
class Remark:
    text: str
    acknowledged_at: float | None = None


@dataclass
class Sitting:
    """One seat, or one spectator, for one match."""

    table_id: str
    seat: int | None
    updates: list[table_pb2.Update] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    resignation: game_pb2.MatchResult | None = None
    """The answer, if the seat resigned."""
    records: list[dict] = field(default_factory=list)
    """The match's record, each time that it was read."""
    waits: list[tuple[float, float]] = field(default_factory=list)
    """From when to when the seat waited on the service: for an answer, or for a computer's move."""
    gaps: list[tuple[float, float]] = field(default_factory=list)
    """From when to when it had no stream."""
