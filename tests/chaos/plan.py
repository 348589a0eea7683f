"""The size and shape of one chaos run."""

from typing import NamedTuple


class Plan(NamedTuple):
    layout: str = "single"
    seed: int = 1
    tables: int = 10
    contestants: int = 0
    """Bots that play tournaments, beside those tables."""
    faults: int = 0
    kinds: tuple[str, ...] = ()
    """Of fault. By default, every kind that applies."""
    overlap: int = 5
    """How many faults may be under way at once."""
    moves: int = 0
    """Play goes on after the last fault until this many are acknowledged."""
    think: float = 0.4
    """Seconds a move, on average."""
    plays_out: bool = True
    """Whether the last matches are played to their end. If not, they are resigned."""
    minimal: bool = False
    """One replica of each service, but no coach and no gateway."""
    postgresql: bool = True
    """With a standby. If not, the database is SQLite, and has no faults."""
    company: bool = True
    """Whether some players challenge, block and leave."""
    without: str | None = None
    """A safeguard to take out."""
    patience: float = 60
    """Seconds with no progress after which play counts as stuck."""
