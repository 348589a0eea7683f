"""When each table was in play, by the wall's clock alone.

A shard's clock cannot say when a match ended. A replica that has just lost Redis stamps an opening
up to a second early, so a table that lasted 30 ms can read as 980.
"""

from datetime import datetime
from typing import NamedTuple


class Span(NamedTuple):
    opened_at: float
    seen_in_play_at: float
    """The last time that Redis held its log with no end."""
    table_id: str

    def overlaps(self, later):
        return later.opened_at < self.seen_in_play_at


def span_of(history, lengths_seen_at):
    setup, in_play = history[0].setup, sum(not state.match.is_over for state in history)
    opened_at = datetime.fromisoformat(setup.opened_on).timestamp()
    seen = [at for length, at in lengths_seen_at.items() if length <= in_play]
    return Span(opened_at, max(seen, default=opened_at), setup.table_id)
