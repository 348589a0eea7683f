"""The requests that a bot sent and the responses that it got, for checking afterwards."""

from dataclasses import dataclass, field

from bura.v1 import game_pb2, table_pb2
from bura_client import BuraError


@dataclass
class Attempt:
    request_id: str
    expected: game_pb2.Position
    move: game_pb2.Move
    stored_at: game_pb2.Position | None = None
    refusal: BuraError | None = None


@dataclass
class Sitting:
    """One seat, for one match."""

    table_id: str
    seat: int
    updates: list[table_pb2.Update] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    waits: list[tuple[float, float]] = field(default_factory=list)
    """From when to when the seat waited on the service: for an answer, or for a computer's move."""
