"""Line plots as SVG, with no script and nothing to fetch."""

import io
from collections.abc import Mapping, Sequence

import matplotlib.style
from matplotlib.figure import Figure

Points = Sequence[tuple[float, float]]

_STYLE = {
    "svg.fonttype": "none",  # Text stays text, which can be searched and read aloud.
    "svg.hashsalt": "bura",  # The same points give the same file.
    "path.simplify_threshold": 1,  # Detail under a pixel is dropped, and peaks are kept.
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#d8dee4",
    "legend.frameon": False,
    "legend.handlelength": 1,
    "legend.columnspacing": 1,
}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


@matplotlib.style.context(["default", _STYLE])
def line_plot(title: str, lines: Mapping[str, Points], shaded_until: float = 0) -> str:
    """An `<svg>` element with seconds along its x axis. It can be inlined, or saved as a file."""
    figure = Figure((6.4, 3), layout="constrained")
    axes = figure.subplots()
    axes.axvspan(0, shaded_until, color="#eef1f4", linewidth=0)
    for number, (name, points) in enumerate(lines.items()):
        axes.plot([x for x, _ in points], [y for _, y in points], label=name, gid=f"line-{number}")
    highest = max((y for points in lines.values() for _, y in points), default=0)
    axes.set(xlabel="seconds", xlim=(0, None), ylim=(0, 1.05 * (highest or 1)))
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=len(lines))
    figure.suptitle(title, x=0.01, horizontalalignment="left", fontweight="bold")
    figure.savefig(file := io.StringIO(), format="svg", metadata=_NO_METADATA)
    return file.getvalue()[file.getvalue().index("<svg") :]
