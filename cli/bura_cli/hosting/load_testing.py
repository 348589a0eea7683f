"""Running a load test from the command line, against a deployment or a stack of its own."""

import asyncio
import json
import math
import os
import sys
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from bura_cli.failure import Failure
from bura_cli.hosting import load_worker
from bura_cli.hosting.separate_stack import separate_stack
from bura_loadtest.limit import LimitSearch
from bura_loadtest.meters import Meter, Usage, metering
from bura_loadtest.plan import Plan, Target, Transport
from bura_loadtest.results import Results
from bura_loadtest.runner import CannotLoad, run_load
from bura_loadtest.sizing import size_for
from bura_loadtest.summary import (
    curve_table,
    limit_sentence,
    plan_table,
    progress_line,
    summary_rows,
)
from bura_loadtest.thresholds import Thresholds
from bura_terminal.drawing import plain

_TABLES_PER_WORKER = 2000
_SECONDS_PER_PIPED_LINE = 5
_IDLE_SECONDS = 5


@dataclass
class LoadTest:
    plan: Plan
    thresholds: Thresholds
    target: Target | None
    """None for a stack of its own."""
    meters: list[Meter]
    workers: int | None = None
    coaches: int = 1
    search: LimitSearch | None = None
    players_to_plan_for: int | None = None
    _latest: Results | None = None
    _idle: Usage = field(default_factory=dict)

    @property
    def results(self) -> Results | None:
        """Of a search, the largest load that held, or else the smallest that failed."""
        if self.search and (step := self.search.held or self.search.failed):
            return step.results
        return self._latest if self._latest and self._latest.seconds else None

    async def run(self) -> None:
        async with AsyncExitStack() as exits:
            target, meters = self.target, self.meters
            if target is None:
                print("Starting a stack of separate processes.", file=sys.stderr)
                starting = separate_stack(
                    coaches=self.coaches,
                    gateway=self.plan.transport != Transport.GRPC,
                    ordinary_guests=self.plan.like_browsers or self.plan.rated,
                )
                stack = await exits.enter_async_context(starting)
                target, meters = stack.target, stack.meters
            if self.players_to_plan_for:
                async with metering(meters) as self._idle:
                    await asyncio.sleep(_IDLE_SECONDS)
            if self.search:
                await self.search.run(lambda plan: self._measure(plan, target, meters))
            else:
                await self._measure(self.plan, target, meters)

    def figures(self, results: Results) -> dict[str, Any]:
        figures = results.as_json()
        figures["failures"] = self.thresholds.broken_by(figures)
        if self.search and self.search.steps:
            figures |= self.search.as_json()
        if self.players_to_plan_for and results.players:
            plan = size_for(self.players_to_plan_for, results, self._idle, figures["failures"])
            figures["warnings"] += plan.pop("warnings")
            figures["plan"] = plan
        return figures

    async def _measure(self, plan: Plan, target: Target, meters: list[Meter]) -> Results:
        results = self._latest = Results(replace(plan, workers=self._workers_for(plan)))
        try:
            await run_load(
                target, results, load_worker.__name__, lambda: _show_progress(results), meters
            )
        except CannotLoad as error:
            raise Failure(plain(str(error))) from None
        finally:
            print("\r\x1b[K" * sys.stderr.isatty(), end="", file=sys.stderr, flush=True)
        return results

    def _workers_for(self, plan: Plan) -> int:
        cores = (os.cpu_count() or 1) // (1 if self.target else 2)
        wanted = math.ceil(plan.tables / (_TABLES_PER_WORKER if plan.think else 50))
        return self.workers or max(1, min(cores, wanted))


def show(figures: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(figures))
    else:
        for name, text in summary_rows(figures):
            print(f"{name:19}{plain(text)}")
        if "curve" in figures:
            _show_table(limit_sentence(figures), curve_table(figures["curve"]))
        if plan := figures.get("plan"):
            _show_table(f"For {plan['players']:,} players:", plan_table(plan))
    for warning in figures["warnings"]:
        print(f"Warning: {warning}", file=sys.stderr)


def _show_table(title: str, rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(f"\n{title}")
    for row in rows:
        print(plain("  ".join(map(str.ljust, row, widths))).rstrip())


def _show_progress(results: Results) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{progress_line(results)}", end="", file=sys.stderr, flush=True)
    elif len(results.timeline) % _SECONDS_PER_PIPED_LINE == 0:
        print(progress_line(results), file=sys.stderr)
