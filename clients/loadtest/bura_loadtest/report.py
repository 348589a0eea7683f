"""A load test as one HTML page that needs nothing else."""

import json
from collections.abc import Callable
from dataclasses import asdict
from html import escape

from bura_loadtest.plots import Points, line_plot
from bura_loadtest.results import Results, Second
from bura_loadtest.summary import summary_rows

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2328; max-width: 1160px; margin: 2em auto;
  padding: 0 1em; background: #fff }
th { text-align: left; padding-right: 2em; font-weight: 500; color: #59636e }
.warning, .failure { padding: .5em 1em; border-radius: 6px; background: #fff8c5 }
.failure { background: #ffebe9 }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 440px), 1fr));
  gap: 1em }
"""


def html_report(results: Results, target: str, failures: list[str]) -> str:
    figures = results.as_json()
    notes = [("failure", f"Failed: {each}.") for each in failures]
    notes += [("warning", each) for each in figures["warnings"]]
    details = json.dumps({"plan": asdict(results.plan), "results": figures}, indent=2)
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>Bura load test</title><style>{_STYLE}</style>",
            f"<h1>Load test of {escape(target)}</h1>",
            *(f'<p class="{kind}">{escape(note)}</p>' for kind, note in notes),
            "<table>",
            *(f"<tr><th>{escape(a)}<td>{escape(b)}" for a, b in summary_rows(figures)),
            "</table>",
            "<p>The ramp is shaded. It counts only toward the figures for trouble and seating.",
            f'<div class="plots">{"".join(_plots(results))}</div>',
            f"<details><summary>The plan, and every figure</summary><pre>{escape(details)}</pre>",
            "</details></html>\n",
        ]
    )


def _plots(results: Results) -> list[str]:
    timeline = results.timeline
    ramp = max((second.at for second in timeline if not second.is_measured), default=0)

    def line(value_of: Callable[[Second], float | None]) -> Points:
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
    plots["Trouble a second"] = {
        name.replace("_", " "): rate(name)
        for name in ("reconnections", "errors", "tables_refused", "fallback_moves")
    }
    plots["The tester's busiest worker (% of a core)"] = {
        "CPU": line(lambda second: 100 * second.tester_busy)
    }
    return [line_plot(title, lines, shaded_until=ramp) for title, lines in plots.items()]
