"""Line plots as SVG, with no script and nothing to fetch."""

import math
from collections.abc import Iterable, Mapping, Sequence

from bura_loadtest.templating import TEMPLATES

Points = Sequence[tuple[float, float]]

_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 610, 64, 252
_MOST_TICKS = 6


class _Axis:
    """From 0 to a round number, drawn between two coordinates."""

    def __init__(self, values: Iterable[float], start: int, end: int) -> None:
        highest = max(values, default=0) or 1
        power: float = 10 ** math.floor(math.log10(highest / _MOST_TICKS))
        step = next(power * m for m in (1, 2, 5, 10) if highest / (power * m) <= _MOST_TICKS)
        ticks = [step * number for number in range(math.ceil(highest / step) + 1)]
        self._start, self._scale = start, (end - start) / ticks[-1]
        self.ticks = [(self.place(tick), f"{tick:,.10g}") for tick in ticks]

    def place(self, value: float) -> float:
        return round(self._start + value * self._scale, 1)


def line_plot(
    title: str, lines: Mapping[str, Points], shaded_until: float = 0, across: str = "seconds"
) -> str:
    """An `<svg>` element. It can be inlined, or saved as a file."""
    every = [point for points in lines.values() for point in points]
    x_axis = _Axis((x for x, _ in every), _LEFT, _RIGHT)
    y_axis = _Axis((y for _, y in every), _BOTTOM, _TOP)
    placed = {
        name: _thinned([(x_axis.place(x), y_axis.place(y)) for x, y in points])
        for name, points in lines.items()
    }
    return TEMPLATES.get_template("plot.svg").render(
        title=title,
        across=across,
        lines=placed,
        x_ticks=x_axis.ticks,
        y_ticks=y_axis.ticks,
        shaded_until=x_axis.place(shaded_until),
        frame=(_LEFT, _RIGHT, _TOP, _BOTTOM),
    )


def _thinned(points: Points) -> Points:
    """Each column of pixels keeps its lowest and its highest, so a long run's peaks stay."""
    columns: dict[int, list[tuple[float, float]]] = {}
    for point in points:
        columns.setdefault(round(point[0]), []).append(point)
    return [
        point
        for column in columns.values()
        for point in sorted({min(column, key=lambda p: p[1]), max(column, key=lambda p: p[1])})
    ]
