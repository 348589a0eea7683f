"""When each event of a log happened, by the calendar."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from bura_table.domain import events
from bura_table.domain.setup import Setup
from bura_table.domain.state import BODY_START


class Pause(NamedTuple):
    """A shard's clock stands still in an outage, and so falls further behind the calendar."""

    at: int
    """On the shard's clock."""
    offset_ms: int
    """Unix time less the shard's time, from then on."""


def unix_times(setup: Setup, entries: list[bytes], pauses: list[Pause]) -> Iterator[int]:
    """In milliseconds, one for each entry."""
    at = setup.opened_at
    offset = round(datetime.fromisoformat(setup.opened_on).timestamp() * 1000) - at
    ahead = sorted([pause for pause in pauses if pause.at >= at], reverse=True)
    for elapsed_ms in events.peek_all(entries, BODY_START)[1]:
        at += elapsed_ms
        while ahead and ahead[-1].at < at:
            offset = max(offset, ahead.pop().offset_ms)
        yield at + offset
