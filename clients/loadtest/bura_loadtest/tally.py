"""What a worker has seen since it last reported."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass
class Tally:
    counts: dict[str, int] = field(default_factory=Counter)
    errors: dict[str, int] = field(default_factory=Counter)
    """By reason."""
    waits: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """In microseconds, by what was waited for."""
    tables_playing: int = 0
    """Those with every seat connected, at the moment of reporting."""
    players: int = 0
    """The people at those tables."""
    busy: float = 0
    """The share of a core that the worker used."""

    def add(self, other: "Tally") -> None:
        for own, more in ((self.counts, other.counts), (self.errors, other.errors)):
            for name, count in more.items():
                own[name] += count
        for name, waits in other.waits.items():
            self.waits[name] += waits
        self.tables_playing += other.tables_playing
        self.players += other.players
        self.busy = max(self.busy, other.busy)


class Recorder:
    def __init__(self) -> None:
        self._tally = Tally()
        self._began = time.monotonic(), time.process_time()

    def count(self, name: str) -> None:
        self._tally.counts[name] += 1

    def error(self, reason: str) -> None:
        self._tally.errors[reason] += 1

    def record_wait(self, name: str, since: float) -> None:
        self._tally.waits[name].append(max(0, round((time.monotonic() - since) * 1e6)))

    def take(self, tables_playing: int, players: int) -> Tally:
        tally, (wall, cpu) = self._tally, self._began
        self._tally, self._began = Tally(), (time.monotonic(), time.process_time())
        tally.tables_playing, tally.players = tables_playing, players
        tally.busy = (self._began[1] - cpu) / max(self._began[0] - wall, 0.1)
        return tally
