"""A load test as one self-contained HTML page."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from bura_loadtest.plots import Points, line_plot
from bura_loadtest.results import Results, Sample
from bura_loadtest.summary import curve_table, limit_sentence, plan_table, summary_rows
from bura_loadtest.templating import TEMPLATES


def html_report(results: Results, target: str, figures: dict[str, Any]) -> str:
    """`figures` is what `--json` prints."""
    curve, plan = figures.get("curve"), figures.get("plan")
    return TEMPLATES.get_template("report.html").render(
        target=target,
        failures=figures["failures"],
        warnings=figures["warnings"],
        limit=curve and (limit_sentence(figures), curve_table(curve), _curve_plots(curve)),
        plan=plan and (plan, plan_table(plan)),
        rows=summary_rows(figures),
        plots=_plots(results),
        details=json.dumps({"workload": asdict(results.plan), "results": figures}, indent=2),
    )


def _curve_plots(curve: list[dict[str, Any]]) -> dict[str, str]:
    def by_players(key: str, names: list[str]) -> dict[str, Points]:
        return {
            name: [(step["players"], step[key][name]) for step in curve if name in step[key]]
            for name in names
        }

    cores = curve[-1]["cpu_cores"]
    busiest = sorted(cores.keys() - {"all"}, key=cores.__getitem__, reverse=True)[:4]
    plots = {
        "Move to next seat, by load (ms)": by_players("latency_ms", ["p50", "p99"]),
        "Wait for advice, by load (ms)": by_players("advice_latency_ms", ["p50", "p99"]),
        "The busiest services, by load (cores)": by_players("cpu_cores", busiest),
    }
    return {
        title: line_plot(title, lines, across="players")
        for title, lines in plots.items()
        if any(y for points in lines.values() for _, y in points)
    }


def _plots(results: Results) -> dict[str, str]:
    """Each plot's SVG, by its title."""
    timeline = results.timeline
    ramp = max((second.at for second in timeline if not second.is_measured), default=0)

    def line(value_of: Callable[[Sample], float | None]) -> Points:
        return [(each.at, value) for each in timeline if (value := value_of(each)) is not None]

    def rate(name: str) -> Points:
        return line(lambda second: second.rates.get(name, 0))

    def latency(name: str) -> dict[str, Points]:
        return {
            "p50": line(lambda second: second.p50_ms.get(name)),
            "p99": line(lambda second: second.p99_ms.get(name)),
        }

    plots: dict[str, dict[str, Points]] = {}
    if results.plan.tables:
        plots["Move to next seat (ms)"] = latency("move")
        plots["Moves a second"] = {"players": rate("moves"), "computer": rate("computer_moves")}
        plots["Tables playing"] = {"tables": line(lambda second: second.tables_playing)}
    if any(results.counts[name] for name in ("advice", "advice_shed", "advice_unavailable")):
        plots["Wait for advice (ms)"] = latency("advice")
        plots["Advice a second"] = {
            "given": rate("advice"),
            "shed": rate("advice_shed"),
            "unavailable": rate("advice_unavailable"),
        }
    plots["Reconnections and failures a second"] = {
        name.replace("_", " "): rate(name)
        for name in ("reconnections", "errors", "tables_refused", "fallback_moves")
    }
    plots["The tester's busiest worker (% of a core)"] = {
        "CPU": line(lambda second: 100 * second.tester_busy)
    }
    return {title: line_plot(title, lines, shaded_until=ramp) for title, lines in plots.items()}
