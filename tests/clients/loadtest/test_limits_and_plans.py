"""The search for the limit, and the sums of a plan."""

import pytest

from bura_loadtest.limit import MOST_STEPS, LimitSearch, bottleneck_of
from bura_loadtest.meters import Use
from bura_loadtest.plan import Plan
from bura_loadtest.report import html_report
from bura_loadtest.results import Results
from bura_loadtest.sizing import size_for
from bura_loadtest.tally import Tally
from bura_loadtest.thresholds import Thresholds

MB = 2**20


def measured(plan, move_ms=5, advice_ms=5, busy=0.1, counts=(), **cores):
    results = Results(plan)
    results.is_measuring = True
    waits = {"move": [move_ms * 1000], "advice": [advice_ms * 1000]}
    counts = {"moves": 1, **dict(counts)}
    results.add(Tally(counts, {}, waits, plan.tables, plan.players, busy), 1)
    results.usage = {name: Use(used, 200 * MB, 1, used, False) for name, used in cores.items()}
    return results


async def searched(capacity, most_players=20_000):
    async def measure(plan):
        load = plan.players / capacity
        return measured(plan, move_ms=5 if load <= 1 else 900, gateway=min(1, load), table=0.1)

    search = LimitSearch(Plan(10, 1), Thresholds().or_what_players_bear(), most_players, False)
    await search.run(measure)
    return search


@pytest.mark.parametrize("capacity", [7, 20, 333, 15_000])
async def test_the_limit_is_found_closely_and_never_overstated(capacity):
    search = await searched(capacity)
    found = search.as_json()
    assert capacity * 0.85 <= found["limit_players"] <= capacity
    assert found["limited_by"] == "gateway"
    assert len(found["curve"]) <= MOST_STEPS
    assert all(bool(step["failures"]) == (step["players"] > capacity) for step in found["curve"])
    figures = search.held.results.as_json() | found | {"failures": []}
    assert f"It holds {found['limit_players']:,} players" in html_report(
        search.held.results, "", figures
    )


async def test_the_search_stops_at_its_bound_and_names_no_limit():
    found = (await searched(10**6, most_players=100)).as_json()
    assert [step["players"] for step in found["curve"]] == [20, 40, 80, 100]
    assert (found["limit_players"], found["limited_by"]) == (100, None)


@pytest.mark.parametrize(
    ("signs", "limited_by"),
    [
        ({"busy": 0.95, "coach": 0.9}, "tester"),
        ({"coach": 0.5, "redis": 0.9}, "redis"),
        ({"advice_ms": 2000}, "coach"),
        ({"counts": {"tables_refused": 1}, "coach": 0.5}, "table"),
    ],
)
def test_the_bottleneck_is_named_by_cpu_or_else_by_its_symptom(signs, limited_by):
    assert bottleneck_of(measured(Plan(10, 1), **signs), shares_machine=False)[0] == limited_by


def test_a_plan_scales_only_what_the_players_added():
    results = measured(Plan(50, 1), coach=0.11, matchmaker=0.01)
    idle = dict.fromkeys(results.usage, Use(0.01, 190 * MB, 1, 0.01, False))
    plan = size_for(3000, results, idle, [])
    assert plan["services"] == {
        "coach": {"pods": 5, "cores": 5, "busy_cores": 3.05, "memory_mb": 5 * 384},
        "matchmaker": {"pods": 2, "cores": 1, "busy_cores": 0.02, "memory_mb": 2 * 512},
    }
    assert (plan["all"]["pods"], plan["warnings"]) == (7, [])
    assert "too small" in size_for(3000, results, idle, ["errors"])["warnings"][0]
