"""Line plots as SVG, with no script and nothing to fetch."""

import math
from collections.abc import Mapping, Sequence
from html import escape

Points = Sequence[tuple[float, float]]

_WIDTH, _HEIGHT = 560, 260
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 544, 52, 216
_COLOURS = ("#1f6feb", "#d1242f", "#1a7f37", "#9a6700")
_MOST_POINTS = 600


def line_plot(
    title: str, lines: Mapping[str, Points], x_label: str = "seconds", shaded_until: float = 0
) -> str:
    every = [point for points in lines.values() for point in points] or [(0, 0)]
    x_ticks, y_ticks = (_ticks(max(values)) for values in zip(*every, strict=True))
    widest = max(x for x, _ in every) or 1

    def x_of(x: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * x / widest, 1)

    def y_of(y: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * y / y_ticks[-1], 1)

    parts = [
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="#fff"/>',
        f'<rect x="{_LEFT}" y="{_TOP}" width="{x_of(min(shaded_until, widest)) - _LEFT:.1f}" '
        f'height="{_BOTTOM - _TOP}" fill="#eef1f4"/>',
        _text(12, 20, title, 'font-size="14" font-weight="600"'),
        _text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, x_label, 'text-anchor="middle"'),
    ]
    for tick in y_ticks:
        parts.append(f'<path d="M{_LEFT} {y_of(tick)}H{_RIGHT}" stroke="#d8dee4"/>')
        parts.append(_text(_LEFT - 6, y_of(tick) + 4, f"{tick:,g}", 'text-anchor="end"'))
    for tick in (tick for tick in x_ticks if tick <= widest):
        parts.append(_text(x_of(tick), _BOTTOM + 16, f"{tick:,g}", 'text-anchor="middle"'))
    legend_x = _LEFT
    for (name, points), colour in zip(lines.items(), _COLOURS, strict=False):
        corners = " ".join(f"{x_of(x)},{y_of(y)}" for x, y in _thinned(points))
        parts.append(
            f'<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        parts.append(_text(legend_x, 40, f"— {name}", f'fill="{colour}"'))
        legend_x += 7 * len(name) + 32
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        f'aria-label="{escape(title)}" font-family="sans-serif" font-size="12" fill="#1f2328">'
        f"{''.join(parts)}</svg>\n"
    )


def _text(x: float, y: float, words: str, style: str) -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'


def _ticks(highest: float) -> list[float]:
    highest = highest or 1
    unit = 10 ** math.floor(math.log10(highest / 5))
    step = next(unit * each for each in (1, 2, 5, 10) if unit * each * 5 >= highest)
    return [round(step * count, 9) for count in range(math.ceil(highest / step) + 1)]


def _thinned(points: Points) -> Points:
    """It keeps the peaks."""
    group = max(1, math.ceil(len(points) / _MOST_POINTS))
    return [
        max(points[start : start + group], key=lambda point: point[1])
        for start in range(0, len(points), group)
    ]
