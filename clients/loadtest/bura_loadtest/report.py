"""A load test as one self-contained HTML page."""

import json
from collections.abc import Callable
from dataclasses import asdict

from jinja2 import Environment, PackageLoader, StrictUndefined

from bura_loadtest.plots import Points, line_plot
from bura_loadtest.results import Results, Sample
from bura_loadtest.summary import summary_rows

_TEMPLATES = Environment(
    loader=PackageLoader("bura_loadtest"), autoescape=True, undefined=StrictUndefined
)


def html_report(results: Results, target: str, failures: list[str]) -> str:
    figures = results.as_json()
    return _TEMPLATES.get_template("report.html").render(
        target=target,
        failures=failures,
        warnings=figures["warnings"],
        rows=summary_rows(figures),
        plots=_plots(results),
        details=json.dumps({"plan": asdict(results.plan), "results": figures}, indent=2),
    )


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
    if results.counts["advice"] + results.counts["advice_shed"]:
        plots["Wait for advice (ms)"] = latency("advice")
        plots["Advice a second"] = {"given": rate("advice"), "shed": rate("advice_shed")}
    plots["Reconnections and failures a second"] = {
        name.replace("_", " "): rate(name)
        for name in ("reconnections", "errors", "tables_refused", "fallback_moves")
    }
    plots["The tester's busiest worker (% of a core)"] = {
        "CPU": line(lambda second: 100 * second.tester_busy)
    }
    return {title: line_plot(title, lines, shaded_until=ramp) for title, lines in plots.items()}
