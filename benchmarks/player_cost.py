"""What a player in a browser costs every service, today and in the last release."""

import statistics
import sys
import tempfile
from dataclasses import replace
from typing import Any

from bura_cli.hosting import load_worker
from bura_cli.hosting.separate_stack import SeparateStack, separate_stack
from bura_loadtest.plan import Plan, Transport
from bura_loadtest.results import Results
from bura_loadtest.runner import run_load
from bura_loadtest.summary import progress_line
from tests.support.source_trees import last_release

_SECONDS_PER_MOVE = 5
_MOVES_PER_PLAYER_HOUR = 3600 / _SECONDS_PER_MOVE / 2
_ROUNDS = 7


def _browsers(tables: int, duration: float, speed: float, **more: Any) -> Plan:
    """People's play, `speed` times as fast. A table then stands for that many real ones."""
    return Plan(
        tables,
        duration,
        think=_SECONDS_PER_MOVE / speed,
        advice_settling=Plan.advice_settling / speed,
        like_browsers=True,
        **{"transport": Transport.WEBSOCKET, **more},
    )


async def player_cost() -> dict[str, Any]:
    """CPU seconds for one player-hour, at a two-seat table with a move every 5 seconds.

    Play is sped up so that whole matches fit, with their seating, results and archiving. The
    casual tables are few, so that one core's coach sheds no advice.
    """
    plans = {
        "casual_with_coach": _browsers(4, 80, speed=20, ramp=15),
        "rated_without": _browsers(40, 60, speed=20, ramp=25, rated=True),
    }
    return {name: await _player_hour(plan) for name, plan in plans.items()}


async def against_release() -> dict[str, Any]:
    """All the services' CPU for a move between two browsers with the coach on.

    The release has no WebSocket, and its web table asked about every view at once.
    """
    today = _browsers(8, 10, speed=5)
    before = replace(today, transport=Transport.CONNECT, advice_settling=0)
    async with (
        separate_stack(gateway=True) as new,
        separate_stack(gateway=True, program=last_release().bura) as old,
    ):
        await _measure(new, replace(today, duration=3))  # First calls load and compile code.
        await _measure(old, replace(before, duration=3))
        rounds = [
            (
                await _measure(new, replace(today, seed=seed)),
                await _measure(old, replace(before, seed=seed)),
            )
            for seed in range(_ROUNDS)
        ]
    ratios = [
        now["cpu_us_per_move"]["all"] / then["cpu_us_per_move"]["all"] for now, then in rounds
    ]
    return {
        "ratio": round(statistics.median(ratios), 2),
        "ratios": [round(ratio, 2) for ratio in ratios],
        "today": _medians([now for now, _ in rounds]),
        "release": _medians([then for _, then in rounds]),
    }


async def _player_hour(plan: Plan) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(prefix="bura-archive-") as folder:
        settings = {"database_url": f"sqlite:///{folder}/archive.sqlite"}
        async with separate_stack(settings=settings, gateway=True, ordinary_guests=True) as stack:
            figures = await _measure(stack, plan)
    return {
        "cpu_seconds_per_player_hour": {
            service: round(microseconds * _MOVES_PER_PLAYER_HOUR / 1e6, 3)
            for service, microseconds in figures["cpu_us_per_move"].items()
        },
        **{key: figures[key] for key in ("cpu_us_per_move", "moves", "matches_finished")},
        **_advice_and_errors([figures]),
    }


async def _measure(stack: SeparateStack, plan: Plan) -> dict[str, Any]:
    results = Results(plan)
    await run_load(stack.target, results, load_worker.__name__, lambda: None, stack.meters)
    print(progress_line(results), file=sys.stderr)
    return results.as_json()


def _medians(runs: list[dict[str, Any]]) -> dict[str, Any]:
    costs = [run["cpu_us_per_move"] for run in runs]
    medians = {name: round(statistics.median(cost[name] for cost in costs)) for name in costs[0]}
    return {"cpu_us_per_move": medians, **_advice_and_errors(runs)}


def _advice_and_errors(runs: list[dict[str, Any]]) -> dict[str, Any]:
    """A run that lost advice did less work, so these go beside every cost."""

    def total(key: str) -> int:
        return sum(run[key] for run in runs)

    return {
        "advice_per_move": round(total("advice") / total("moves"), 2),
        **{key: total(key) for key in ("advice_shed", "advice_abandoned", "errors")},
    }
