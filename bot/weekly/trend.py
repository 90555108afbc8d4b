"""The trend of statuses as inline SVG: stacked bars, told apart by hatching as well as colour."""

import io
import threading
from collections.abc import Sequence
from itertools import dropwhile

import matplotlib
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from bot.weekly.model import WeekCounts
from reproducers.model import Status

# Fills that show on light and dark pages, from the bottom of a bar up.
STYLES = {
    Status.REPRODUCES: ("#d1432f", ""),
    Status.CHANGED: ("#e39b1b", "xxx"),
    Status.FIXED: ("#2a8f6a", "////"),
    Status.NOT_REPRODUCED: ("#4a8fd6", "..."),
    Status.INCONCLUSIVE: ("#9678cc", "\\\\\\\\"),
    Status.NO_REPRODUCER: ("#99a1ab", "---"),
}
FEWEST_WEEKS = 4
WIDTH, HEIGHT = 300, 170  # In points, like every position below.
LEFT, RIGHT, BOTTOM, TOP = 2, 208, 16, 155

_drawing = threading.Lock()  # Matplotlib's settings are global.


def trend_svg(trend: Sequence[WeekCounts]) -> str:
    with_issues = list(dropwhile(lambda week: not any(week.statuses.values()), trend))
    weeks = trend[-max(FEWEST_WEEKS, len(with_issues)) :]
    svg = io.StringIO()
    with _drawing, matplotlib.rc_context():
        matplotlib.rcdefaults()  # Whatever the user's matplotlibrc says.
        matplotlib.rc("svg", fonttype="none", hashsalt="trend")
        matplotlib.rc("font", size=8.5)
        matplotlib.rc("hatch", linewidth=0.6)
        figure = Figure(figsize=(WIDTH / 72, HEIGHT / 72), dpi=72, frameon=False)
        _draw(figure, weeks)
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return "<svg" + svg.getvalue().partition("<svg")[2]


def _draw(figure: Figure, weeks: Sequence[WeekCounts]) -> None:
    """Straight onto the figure: axes, ticks and a legend would take most of a page's time."""
    totals = [sum(week.statuses.values()) for week in weeks]
    scale, pitch = (TOP - BOTTOM) / max(*totals, 1), (RIGHT - LEFT) / len(weeks)
    lefts = [LEFT + pitch * place for place in range(len(weeks))]
    floors = [float(BOTTOM)] * len(weeks)
    for place, (status, (colour, hatch)) in enumerate(STYLES.items()):
        heights = [week.statuses[status] * scale for week in weeks]
        bars = [
            _box(left + pitch * 0.1, floor, pitch * 0.8, height)
            for left, floor, height in zip(lefts, floors, heights, strict=True)
            if height
        ]
        floors = [floor + height for floor, height in zip(floors, heights, strict=True)]
        key = BOTTOM + place * 17
        boxes = [*bars, _box(RIGHT + 8, key, 12, 12)]
        figure.add_artist(
            PolyCollection(boxes, facecolor=colour, edgecolor="white", linewidth=0, hatch=hatch)
        )
        figure.text((RIGHT + 24) / WIDTH, (key + 3) / HEIGHT, status)
    stride = 1 if len(weeks) < 7 else 2  # Room for the labels.
    for place in range(len(weeks) - 1, -1, -stride):
        middle = (lefts[place] + pitch / 2) / WIDTH
        figure.text(middle, 4 / HEIGHT, weeks[place].week[-3:], ha="center")
        figure.text(
            middle, (max(floors[place : place + stride]) + 4) / HEIGHT, f"{totals[place]:,}", ha="center"
        )


def _box(x: float, y: float, width: float, height: float) -> list[tuple[float, float]]:
    corners = ((x, y), (x + width, y), (x + width, y + height), (x, y + height))
    return [(across / WIDTH, up / HEIGHT) for across, up in corners]
