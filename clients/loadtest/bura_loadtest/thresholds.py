"""The figures past which a load test fails."""

from typing import Any, NamedTuple

_WITHOUT_COACH = ("advice_shed", "advice_unavailable", "advice_unsent", "fallback_moves")


class Thresholds(NamedTuple):
    max_p99: float | None = None
    max_errors: int | None = None
    max_shed: int | None = None
    max_refused: int | None = None
    min_rate: float | None = None
    max_advice_p99: float | None = None

    def or_what_players_bear(self) -> "Thresholds":
        """A search for the limit needs a threshold for each way of failing."""
        given = {name: value for name, value in self._asdict().items() if value is not None}
        return Thresholds(250, 0, 0, 0, None, 1000)._replace(**given)

    def broken_by(self, figures: dict[str, Any]) -> list[str]:
        """With no tables, the latency and the rate are those of advice."""
        latency, rate, what = figures["latency_ms"], figures["moves_per_second"], "moves"
        if not figures["tables"]:
            latency, rate = figures["advice_latency_ms"], figures["advice_per_second"]
            what = "advice"
        shed = sum(figures[name] for name in _WITHOUT_COACH)
        broken = [
            f"{name}: {value:g}, over the limit of {limit:g}"
            for name, value, limit in (
                (f"p99 of {what}, in ms", latency["p99"], self.max_p99),
                ("p99 of advice, in ms", figures["advice_latency_ms"]["p99"], self.max_advice_p99),
                ("errors", figures["errors"], self.max_errors),
                ("advice not given, and fallback moves", shed, self.max_shed),
                ("tables refused", figures["tables_refused"], self.max_refused),
            )
            if limit is not None and value > limit
        ]
        if self.min_rate is not None and rate < self.min_rate:
            broken.append(f"{what} a second: {rate:g}, under the limit of {self.min_rate:g}")
        if not figures[what] and (figures["errors"] or shed or figures["tables_refused"]):
            broken.append(f"the service gave no {what} at all")
        return broken
