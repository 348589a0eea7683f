"""What a load test measured: totals, and a sample for each second."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np

from bura_loadtest.meters import Usage
from bura_loadtest.plan import Plan
from bura_loadtest.tally import Tally

_PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "p999": 99.9, "max": 100}
_COUNTS = (
    "matches_finished",
    "tables_refused",
    "computer_moves",
    "fallback_moves",
    "advice",
    "advice_shed",
    "advice_unavailable",
    "advice_unsent",
    "advice_abandoned",
    "reconnections",
    "spectator_views",
)
_OVERLOAD_COUNTS = ("tables_refused", "fallback_moves", "advice_shed", "advice_unavailable")
_COUNTED_IN_RAMP = (*_OVERLOAD_COUNTS, "computer_moves")
"""As errors are. Fallbacks are among the computer's moves, so the two cover the same time."""
_SATURATED_CPU_SHARE = 0.85
_NOTICEABLE_LAG_MS = 10
_SIGN_UP_LIMIT = (
    "The sign-up limit was reached. Pass --token, from bura admin token --role load-tester."
)


class Sample(NamedTuple):
    at: float
    """When it ended, from the start of the ramp."""
    is_measured: bool
    tables_playing: int
    players: int
    rates: dict[str, float]
    """Each count, and the errors, per second."""
    p50_ms: dict[str, float]
    p99_ms: dict[str, float]
    tester_busy: float


class Results:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.is_measuring = False
        self.seconds = 0.0
        """Measured so far, after the ramp."""
        self.timeline: list[Sample] = []
        self.counts: Counter[str] = Counter()
        self.errors: Counter[str] = Counter()
        self.usage: Usage = {}
        """What each service used while it was measured."""
        self._waits: dict[str, Counter[float]] = defaultdict(Counter)
        """How often each was met, to four significant digits, so that memory is bounded."""

    def add(self, tally: Tally, seconds: float) -> None:
        self.timeline.append(self._sample_of(tally, seconds))
        self.errors.update(tally.errors)
        self.seconds += seconds * self.is_measuring
        for name, count in tally.counts.items():
            self.counts[name] += count * (self.is_measuring or name in _COUNTED_IN_RAMP)
        for name, waits in tally.waits.items():
            if self.is_measuring or name == "seating":
                self._waits[name].update(float(f"{microseconds:.4g}") for microseconds in waits)

    def wait_ms(self, name: str, percentile: float) -> float:
        waits, counts = zip(*(self._waits[name] or {0: 1}).items(), strict=True)
        found = np.percentile(waits, percentile, weights=counts, method="inverted_cdf")
        return round(float(found) / 1000, 2)

    def as_json(self) -> dict[str, Any]:
        def percentiles(name: str) -> dict[str, float]:
            return {label: self.wait_ms(name, share) for label, share in _PERCENTILES.items()}

        def rate(name: str) -> float:
            return round(self.counts[name] / self.seconds, 1) if self.seconds else 0

        return {
            "tables": self.plan.tables,
            "tables_playing": round(self._mean("tables_playing")),
            "players": round(self.players, 1),
            "transport": str(self.plan.transport),
            "like_browsers": self.plan.like_browsers,
            "rated": self.plan.rated,
            "variant": self.plan.variant,
            "house": dict(self.plan.house),
            "seconds": round(self.seconds, 2),
            "moves": self.counts["moves"],
            "moves_per_second": rate("moves"),
            "latency_ms": percentiles("move"),
            "errors": self.errors.total(),
            "errors_by_reason": dict(self.errors.most_common()),
            **{name: self.counts[name] for name in _COUNTS},
            "advice_per_second": rate("advice"),
            "advice_latency_ms": percentiles("advice"),
            "seating_ms": percentiles("seating"),
            "cpu_cores": self._cpu(1, digits=3),
            "cpu_seconds_per_player_hour": self._cpu(3600, per=self.players, digits=3),
            "cpu_us_per_move": self._cpu(1e6 * self.seconds, per=self.counts["moves"], digits=1),
            "memory_mb": {
                name: round(use.memory_bytes / 2**20) for name, use in self.usage.items() if use
            },
            "tester_busy": round(self._mean("tester_busy"), 2),
            "tester_lag_ms": percentiles("tester_lag"),
            "warnings": self.warnings(),
        }

    @property
    def players(self) -> float:
        return self._mean("players")

    @property
    def is_tester_saturated(self) -> bool:
        return self._mean("tester_busy") > _SATURATED_CPU_SHARE or self.counts["advice_unsent"] > 0

    @property
    def is_tester_late(self) -> bool:
        noticeable = max(_NOTICEABLE_LAG_MS, self.wait_ms("move", 99) / 2)
        return self.wait_ms("tester_lag", 99) > noticeable

    def warnings(self) -> list[str]:
        busy, lag = self._mean("tester_busy"), self.wait_ms("tester_lag", 99)
        refused, fallbacks, shed, unanswered = (self.counts[name] for name in _OVERLOAD_COUNTS)
        slow_tester = (
            f"The tester is the bottleneck: its busiest worker used {busy:.0%} of a core, and its "
            f"p99 lateness was {lag:.0f} ms. Give it more --workers, or a machine of its own."
        )
        unread = ", ".join(service for service, use in self.usage.items() if not use)
        partial = ", ".join(name for name, use in self.usage.items() if use and use.is_partial)
        coach = "The coach is overloaded or away"
        warnings = {
            slow_tester: self.is_tester_saturated or self.is_tester_late,
            f"The coach was full, and shed {shed:,} calls.": shed,
            f"{coach}: {unanswered:,} calls got no answer.": unanswered,
            f"{coach}: the computer made {fallbacks:,} moves without it.": fallbacks,
            f"The service was full, and refused a table {refused:,} times.": refused,
            f"The CPU of these could not be read, and is left out: {unread}.": unread,
            f"A process of these counts only for the time that it answered: {partial}.": partial,
            _SIGN_UP_LIMIT: self.errors["TOO_MANY_SIGN_UPS"],
        }
        return [warning for warning, applies in warnings.items() if applies]

    def _cpu(self, seconds: float, *, per: float = 1, digits: int) -> dict[str, float]:
        """What each service uses in that time. There is a total only if none is missing."""
        used = {service: use.cores for service, use in self.usage.items() if use}
        if used and len(used) == len(self.usage):
            used["all"] = sum(used.values())
        return {name: round(cores * seconds / per, digits) for name, cores in used.items() if per}

    def _mean(self, name: str) -> float:
        values = [getattr(second, name) for second in self.timeline if second.is_measured]
        return float(sum(values) / max(1, len(values)))

    def _sample_of(self, tally: Tally, seconds: float) -> Sample:
        waits = {name: sorted(waits) for name, waits in tally.waits.items() if waits}
        counts = {**tally.counts, "errors": sum(tally.errors.values())}
        return Sample(
            at=seconds + (self.timeline[-1].at if self.timeline else 0),
            is_measured=self.is_measuring,
            tables_playing=tally.tables_playing,
            players=tally.players,
            rates={name: count / max(seconds, 1e-3) for name, count in counts.items()},
            p50_ms={name: each[len(each) // 2] / 1000 for name, each in waits.items()},
            p99_ms={name: each[len(each) * 99 // 100] / 1000 for name, each in waits.items()},
            tester_busy=tally.busy,
        )
