"""One table process under load: many tables, a reconnection storm, churn and overload."""

import asyncio
import os
from statistics import linear_regression
from typing import Any

import psutil

from benchmarks.pauses import PauseWatch
from benchmarks.rig import ANY_LAG, Run, load, process_of
from bura_cli.hosting.separate_stack import separate_stack
from bura_loadtest.plan import Plan
from bura_serving.runtime.collector import FULL_COLLECTION_SECONDS

_STEADY_SECONDS = FULL_COLLECTION_SECONDS + 10
"""Long enough to hold a full garbage collection, if the process makes one."""
_CHURN_MINUTES, _SETTLING_MINUTES = 30, 10
_MB = 1024 * 1024


async def _loaded(plan: Plan, tables: int = 1) -> Run:
    async with separate_stack(tables, coaches=0) as stack:
        return await load(stack, plan)


def _figures(run: Run) -> dict[str, Any]:
    figures = run.results.as_json()
    kept = ("tables_playing", "moves_per_second", "latency_ms", "errors", "errors_by_reason")
    tester = ("tester_busy", "tester_lag_ms")
    return {name: figures[name] for name in (*kept, "tables_refused", *tester)}


async def crowd(tables: int = 5000) -> dict[str, Any]:
    """Steady play. Then the table process is killed, and every stream reconnects at once."""
    plan = Plan(tables, _STEADY_SECONDS + tables / 70, think=5, ramp=tables / 20)
    restarts, steady = [], {}
    async with separate_stack(coaches=0, settings=ANY_LAG) as stack:
        idle = process_of(stack.tables[0]).memory_info().rss
        pauses = PauseWatch(stack.tables[0])

        async def kill_and_restart() -> None:
            stack.tables[0].stop()
            await stack.tables[0].start()

        def kill_when_steady(run: Run) -> None:
            if len(run.readings) == 1:
                pauses.start()
            if len(run.readings) == _STEADY_SECONDS + 1:
                longest_pause = {"longest_pause_ms": round(1000 * pauses.stop())}
                steady.update(_steady_figures(run, idle) | longest_pause)
                restarts.append(asyncio.create_task(kill_and_restart()))

        run = await load(stack, plan, kill_when_steady)
        await restarts[0]
    return {"steady": steady, "after_the_kill": _storm_figures(run)}


async def small_crowd() -> dict[str, Any]:
    return await crowd(2000)


def _steady_figures(run: Run, idle_memory: int) -> dict[str, Any]:
    memory, tables = run.readings[-1].table_memory, run.results.timeline[-1].tables_playing
    return _figures(run) | {
        "table_us": round(run.cpu_us("tables")),
        "redis_us": round(run.cpu_us("redis")),
        "loaded_mb": round(memory / _MB),
        "kb_a_table": round((memory - idle_memory) / 1024 / tables, 1),
    }


def _storm_figures(run: Run) -> dict[str, Any]:
    seconds = [each for each in run.results.timeline if each.is_measured]
    before, after = seconds[_STEADY_SECONDS - 10 : _STEADY_SECONDS], seconds[_STEADY_SECONDS:]
    killed, usual = before[-1].at, min(each.tables_playing for each in before)

    def seconds_until(share: float) -> int | None:
        back = (each.at - killed for each in after[3:] if each.tables_playing >= share * usual)
        return next(map(round, back), None)

    return {
        "tables_before": usual,
        "half_playing_after_s": seconds_until(0.5),
        "all_playing_after_s": seconds_until(1),
        "errors": dict(run.results.errors),
    }


async def scaling() -> dict[str, Any]:
    """At 1,000 moves a second throughout."""
    figures = {}
    for tables in (100, 1000):
        async with separate_stack(coaches=0, settings=ANY_LAG) as stack:
            run = await load(stack, Plan(tables, 20, think=tables / 1000))
        figures[f"us_at_{tables}_tables"] = round(run.move_us())
    # These matches start together, and none can end before its eleventh hand.
    run = await _loaded(Plan(100, 45, "five-card", think=0.1, raises=False))
    return figures | {
        "us_in_moves_50_to_150": round(run.move_us(5, 15)),
        "us_in_moves_350_to_450": round(run.move_us(35, 45)),
    }


async def replicas() -> dict[str, Any]:
    """Each seat of a table is on a replica of its own, or both on one."""
    plan = Plan(100, 12)
    one, two = [(await _loaded(plan, tables)).move_us() for tables in (1, 2)]
    return {
        "one_replica_us": round(one),
        "two_replicas_us": round(two),
        "ratio": round(two / one, 2),
    }


async def churn(think: float = 0.05) -> dict[str, Any]:
    """The slope is fitted to the last two thirds, when the bounded caches are full.

    It leaves out pages of files, which the kernel may drop and so hide a leak. For Linux.
    """
    plan = Plan(40, 60 * _CHURN_MINUTES, think=think, reconnect_share=0.04, spectators=0.5)
    memory: list[tuple[float, float]] = []
    async with separate_stack(coaches=0, settings={"retry_window": 10}) as stack:

        def read_memory(run: Run) -> None:
            used = process_of(stack.tables[0]).memory_info()
            seconds = run.readings[-1].at - run.readings[0].at
            memory.append((seconds, (used.rss - used.shared) / _MB))

        run = await load(stack, plan, read_memory)
    settled = memory[60 * _SETTLING_MINUTES :]
    fit = linear_regression([at / 60 for at, _ in settled], [size for _, size in settled])
    return _figures(run) | {
        "matches_finished": run.results.counts["matches_finished"],
        "reconnections": run.results.counts["reconnections"],
        "mb_by_minute": [round(megabytes, 1) for _, megabytes in memory[::60]],
        "settled_mb_a_minute": round(fit.slope, 3),
    }


async def busy_coach() -> dict[str, Any]:
    """The coach has the last core, and everything else the others. For Linux."""
    figures, cores = {}, sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[:-1])
    try:
        for name, advice_rate in (("idle", 0), ("saturated", 300)):
            async with separate_stack(settings={"coach_workers": 1}) as stack:
                for thread in process_of(stack.coaches[0]).threads():
                    psutil.Process(thread.id).cpu_affinity(cores[-1:])
                plan = Plan(1000, 20, think=5, ramp=50, advice_rate=advice_rate)
                run = await load(stack, plan)
            shed = {key: run.results.counts[key] for key in ("advice", "advice_shed")}
            figures[name] = _figures(run) | shed
    finally:
        os.sched_setaffinity(0, cores)
    return figures


async def overload() -> dict[str, Any]:
    """Tables with a move each half second: twice the throughput measured at full speed."""
    most = (await _loaded(Plan(100, 10))).results.as_json()["moves_per_second"]
    run = await _loaded(Plan(round(most), 60, think=0.5, ramp=40))
    return {"full_speed_moves_per_second": most, "tables": round(most)} | _figures(run)
