"""Finding the most players that a service holds, and what stops it there."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, NamedTuple

from bura_loadtest.plan import Plan
from bura_loadtest.results import Results
from bura_loadtest.thresholds import Thresholds

MOST_STEPS = 14
_CLOSE_ENOUGH = 0.15
"""It ends once a load that failed is within this share of one that held."""
_FULL = 0.8
_TABLES_SEATED_A_SECOND = 40
_CURVE_KEYS = ("tables", "latency_ms", "advice_latency_ms", "cpu_cores", "memory_mb", "tester_busy")


class Step(NamedTuple):
    results: Results
    failures: list[str]

    @property
    def players(self) -> int:
        return self.results.plan.players


class LimitSearch:
    """It doubles the load until a threshold is crossed, and then bisects."""

    def __init__(
        self, first: Plan, thresholds: Thresholds, most_players: int, shares_machine: bool
    ) -> None:
        self.steps: list[Step] = []
        self._first = first
        self._thresholds = thresholds
        self._most_tables = max(1, most_players * first.tables // first.players)
        self._shares_machine = shares_machine

    @property
    def held(self) -> Step | None:
        passed = [step for step in self.steps if not step.failures]
        return max(passed, key=lambda step: step.players, default=None)

    @property
    def failed(self) -> Step | None:
        failed = [step for step in self.steps if step.failures]
        return min(failed, key=lambda step: step.players, default=None)

    async def run(self, measure: Callable[[Plan], Awaitable[Results]]) -> None:
        while len(self.steps) < MOST_STEPS and (tables := self._next_tables()):
            ramp = max(self._first.ramp, tables / _TABLES_SEATED_A_SECOND)
            results = await measure(replace(self._first, tables=tables, ramp=ramp))
            self.steps.append(Step(results, self._thresholds.broken_by(results.as_json())))

    def as_json(self) -> dict[str, Any]:
        limited_by, because = None, "the search ended before any threshold was crossed"
        if failed := self.failed:
            limited_by, because = bottleneck_of(failed.results, self._shares_machine)
        return {
            "limit_players": self.held.players if self.held else 0,
            "limited_by": limited_by,
            "limited_because": because,
            "curve": [_point(step) for step in sorted(self.steps, key=lambda step: step.players)],
        }

    def _next_tables(self) -> int:
        """0 when it is done."""
        low = self.held.results.plan.tables if self.held else 0
        if self.failed:
            high = self.failed.results.plan.tables
            return 0 if high - low <= max(1, low * _CLOSE_ENOUGH) else (low + high) // 2
        wanted = min(2 * low or self._first.tables, self._most_tables)
        return wanted if wanted > low else 0


def bottleneck_of(results: Results, shares_machine: bool) -> tuple[str, str]:
    """A service or "tester", and why, for a load that failed."""
    figures, read = results.as_json(), {name: use for name, use in results.usage.items() if use}
    if results.is_tester_saturated:
        return "tester", f"its busiest worker used {figures['tester_busy']:.0%} of a core"
    busiest = max(read, key=lambda name: read[name].busiest, default="")
    if busiest and read[busiest].busiest >= _FULL:
        return busiest, f"one of its processes used {read[busiest].busiest:.0%} of the CPU it can"
    if shares_machine:
        cores = {name: use.cores for name, use in read.items()}
        cores["tester"] = figures["tester_busy"] * results.plan.workers
        if sum(cores.values()) >= _FULL * (machine := os.cpu_count() or 1):
            most = max(cores, key=cores.__getitem__)
            return most, f"this machine's {machine} cores were full, and it used {cores[most]:.1f}"
    return _by_symptom(results, figures)


def _by_symptom(results: Results, figures: dict[str, Any]) -> tuple[str, str]:
    reasons, move_ms = figures["errors_by_reason"], figures["latency_ms"]["p99"]
    without_coach = (
        figures["advice_shed"] + figures["advice_unavailable"] + figures["fallback_moves"]
    )
    if figures["tables_refused"]:
        return "table", "it refused new tables"
    if without_coach:
        return "coach", "it left advice or the computer's moves undone"
    for reason, service in (
        ("TOO_MANY_SIGN_UPS", "players"),
        ("ARCHIVE_UNAVAILABLE", "players"),
        ("STORAGE_UNAVAILABLE", "redis"),
        ("NOT_SEATED", "matchmaker"),
    ):
        if reason in reasons:
            return service, f"calls failed with {reason}"
    if figures["advice_latency_ms"]["p99"] > 4 * move_ms:
        return "coach", "advice slowed down, and moves far less"
    if results.is_tester_late:
        return "tester", "it sent its moves late"
    return "table", "moves were slow or failed, though no process that was read was short of CPU"


def _point(step: Step) -> dict[str, Any]:
    figures = step.results.as_json()
    kept = {key: figures[key] for key in _CURVE_KEYS}
    return {"players": step.players, **kept, "failures": step.failures}
