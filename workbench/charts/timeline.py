"""Panels on one axis of evenly spaced sittings, and the markers that charts of the judge share."""

from collections.abc import Sequence
from datetime import datetime
from math import ceil

from workbench.charts.canvas import Canvas, Spec, ref
from workbench.charts.palette import JUDGE, tint

ASKED_AGAIN = {"symbol": "circle", "size": 8, "color": JUDGE}
SEATS_SWAPPED = {"symbol": "square-open", "size": 13, "color": JUDGE, "line": {"width": 1.5}}
"""Markers of self-agreement. The one fits inside the other, since the two figures are often alike."""

_MOST_LABELS = 8
_HEIGHT = 80
_GAP = 48
"""Pixels between panels, which hold the headings."""


def when(stamp: str) -> str:
    """Writes a time for an axis label, such as `3 May 14:05`."""
    moment = datetime.fromisoformat(stamp)
    return f"{moment.day} {moment:%b %H:%M}"


def _labelled(places: int) -> list[int]:
    """Picks as many places as have room for a label: the first, and then from the latest back."""
    apart = ceil(places / _MOST_LABELS)
    return [0, *reversed(range(places - 1, apart - 1, -apart))]


def stack(panels: int, labels: Sequence[str], *, dark: bool, simulated: bool) -> Canvas:
    """Starts a chart with panels of one height. Occasions are evenly spaced, since they may be minutes apart."""
    total = _HEIGHT * panels + _GAP * (panels - 1)
    canvas = Canvas(total + 160, dark=dark, simulated=simulated)
    shown = _labelled(len(labels))
    x: Spec = {
        "range": [-max(0.5, len(labels) / 14), len(labels) - 0.5],
        "tickvals": shown,
        "ticktext": [labels[i] for i in shown],
        "showgrid": False,
    }
    foot: Spec = {"title": "In order, not to scale. Times are UTC.", "tickangle": 0}
    for panel, top in enumerate(range(total, 0, -(_HEIGHT + _GAP)), 1):
        y = {"domain": [(top - _HEIGHT) / total, top / total], "nticks": 4, "ticksuffix": " "}
        canvas.axes(x | (foot if panel == panels else {"showticklabels": False}), y, panel)
    return canvas


def set_range(canvas: Canvas, panel: int, ends: Sequence[float]) -> None:
    canvas.layout[ref("yaxis", panel)]["range"] = list(ends)


def hatched() -> Spec:
    """Returns the marker for a shift that is known only as a range."""
    pattern = {"shape": "/", "fgcolor": JUDGE, "bgcolor": tint(JUDGE, 0.08), "size": 7, "solidity": 0.22}
    return {"color": tint(JUDGE, 0.08), "line": {"color": JUDGE, "width": 1}, "pattern": pattern}
