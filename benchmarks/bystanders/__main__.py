"""Prints a row for each case: how bystanders fare while one account repeats it. It fails if their
moves take over twice their usual p99, or their advice or reviews do not all arrive."""

import argparse
import asyncio
import time
from collections import Counter
from contextlib import suppress
from operator import add
from typing import NamedTuple

import numpy as np
import psutil
import uvloop

from benchmarks.bystanders.flood import SERVED, flooding
from benchmarks.bystanders.players import Measure, Round, bystanders
from benchmarks.worst_cpu.cases import CASES, chosen
from benchmarks.worst_cpu.cases.case import Case
from benchmarks.worst_cpu.population import populating
from benchmarks.worst_cpu.scene import LIMITS, Scene
from benchmarks.worst_cpu.stack import Stack, add_stack_options, running_stack
from benchmarks.worst_cpu.transports import Refusal
from bura_cli.running import allow_many_connections
from bura_client import BuraError

_COSTLIEST = (
    *("SetRelation:follow", "SetRelation:block", "Advise", "MakeMove:against-strong"),
    *("GetReview:kept", "MakeMove:4-MB", "Play:many-cards"),
)
"""They come first, and run for longer."""
_LONGER = 4
_USUAL_SECONDS, _WARM_UP_SECONDS, _TEARDOWN_SECONDS = 10, 3, 10
_MOST_RATIO = 2
_HISTORY = 1000
_HEADINGS = ("moves", "p50 ms", "p99 ms", "max ms", "x usual", "advice", "reviews", "cores")


class Result(NamedTuple):
    round: Round
    cores: float
    """That the services used."""
    outcomes: Counter[str]

    @property
    def p99(self) -> float:
        return float(np.percentile(self.round.moves_ms, 99))

    @property
    def all_arrived(self) -> bool:
        return all(self.round.advice + self.round.reviews)


class Bench:
    def __init__(self, stack: Stack, scene: Scene, measure: Measure) -> None:
        self._stack = stack
        self._scene = scene
        self._measure = measure
        self._usual_p99 = 0.0
        self._floods = 0

    async def learn_what_is_usual(self) -> None:
        await self._measure(_WARM_UP_SECONDS)
        await self._scene.account()
        await self._scene.begin_case()
        usual = await self._round(_USUAL_SECONDS, Counter())
        self._usual_p99 = usual.p99
        print(" " * 32 + "".join(f"{each:>9}" for each in _HEADINGS) + "  the account's calls")
        self._print("usual", usual)

    async def passes(self, case: Case, seconds: float) -> bool:
        """A short round has few moves above its p99, so one that is too slow goes on for longer.
        Its moves still count."""
        try:
            step = await case.step(self._scene)
        except (BuraError, Refusal) as error:
            print(f"{case.name:32}could not be prepared: {error!r}", flush=True)
            return False
        self._floods += 1
        async with flooding(self._stack, case, step, f"192.0.2.{self._floods}") as outcomes:
            result = await self._round(
                seconds * (_LONGER if case.name in _COSTLIEST else 1), outcomes
            )
            if result.p99 > _MOST_RATIO * self._usual_p99 and case.name not in _COSTLIEST:
                more = await self._round(seconds, outcomes)
                result = result._replace(round=Round(*map(add, result.round, more.round)))
        self._scene.end_case()
        self._print(case.name, result)
        if case.outcome == "served" and outcomes and not outcomes[SERVED]:
            return False  # Mere refusals say nothing about the call.
        return result.all_arrived and result.p99 <= _MOST_RATIO * self._usual_p99

    async def _round(self, seconds: float, outcomes: Counter[str]) -> Result:
        began, cpu = time.monotonic(), self._cpu_seconds()
        played = await self._measure(seconds)
        return Result(played, (self._cpu_seconds() - cpu) / (time.monotonic() - began), outcomes)

    def _cpu_seconds(self) -> float:
        processes = [psutil.Process(each.popen.pid) for each in self._stack.processes]
        return float(sum(sum(each.cpu_times()[:2]) for each in processes))

    def _print(self, name: str, result: Result) -> None:
        moves, *asked = result.round
        figures = (*np.percentile(moves, [50, 99, 100]), result.p99 / self._usual_p99)
        cells = [len(moves), *(f"{each:.1f}" for each in figures)]
        cells += [*(f"{sum(each)}/{len(each)}" for each in asked), f"{result.cores:.2f}"]
        calls = ", ".join(f"{count} {how}" for how, count in result.outcomes.most_common(2))
        print(f"{name:32}{''.join(f'{each:>9}' for each in cells)}  {calls}", flush=True)


def _in_order(names: list[str]) -> list[Case]:
    """Those that an account can make. Cases that share their calls run once."""
    cases = chosen(names, [case for case in CASES if not case.is_for_hosts])
    distinct = {case.prepare: case for case in cases}.values()
    return sorted(distinct, key=lambda case: case.name not in _COSTLIEST)


async def main(options: argparse.Namespace) -> None:
    left, missed = _in_order(options.names), []
    end = asyncio.get_running_loop().time() + 60 * options.minutes - _TEARDOWN_SECONDS
    async with (
        running_stack(options.separate, options.source, ["-m", "bura_cli"]) as stack,
        populating(stack) as population,
        bystanders(stack.addresses) as measure,
    ):
        scene = Scene(population, LIMITS, _HISTORY, is_repeated=True)
        bench = Bench(stack, scene, measure)
        with suppress(TimeoutError):
            async with asyncio.timeout_at(end):
                await bench.learn_what_is_usual()
                while left:
                    if not await bench.passes(left[0], options.seconds):
                        missed.append(left[0].name)
                    left.pop(0)
    failures = [f"These did not pass: {' '.join(missed)}"] if missed else []
    failures += [f"No time was left for: {' '.join(case.name for case in left)}"] if left else []
    if failures:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bystanders", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CASE", help="by default, all")
    parser.add_argument("--seconds", type=float, default=2, help="of each case (default: 2)")
    parser.add_argument("--minutes", type=float, default=8, help="in all, at most (default: 8)")
    add_stack_options(parser)
    allow_many_connections()
    uvloop.run(main(parser.parse_args()))
