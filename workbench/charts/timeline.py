"""Panels on one ordered axis of occasions: the judge's shifts over its noise, and its self-agreement."""

from collections.abc import Sequence
from datetime import datetime
from math import ceil
from typing import NamedTuple

from workbench.charts.canvas import Canvas, Spec, padded, ref, whiskers
from workbench.charts.palette import JUDGE, NEUTRAL, tint
from workbench.phrases import Figures, coefficient
from workbench.stats.agreement import LOW_ALPHA
from workbench.stats.estimate import Estimate, Span

ASKED_AGAIN = {"symbol": "circle", "size": 8, "color": JUDGE}
SEATS_SWAPPED = {"symbol": "square-open", "size": 13, "color": JUDGE, "line": {"width": 1.5}}
"""Markers of self-agreement. The one fits inside the other, since the two figures are often alike."""

_MOST_LABELS = 8
_GAP = 48
"""Pixels between panels, which hold the headings."""


class Shifted(NamedTuple):
    """What is known of the judge's shift on one occasion."""

    place: int
    shift: Estimate | Span | None
    band: float | None
    against: str
    """What the shift is measured from, as escaped text."""


def when(stamp: str) -> str:
    """Writes a time for an axis label, such as `3 May 14:05`."""
    moment = datetime.fromisoformat(stamp)
    return f"{moment.day} {moment:%b %H:%M}"


def _labelled(places: int, foremost: Sequence[int]) -> list[int]:
    """Picks as many places as have room for a label, the foremost and the latest first."""
    apart, chosen = ceil(places / _MOST_LABELS), list[int]()
    for place in (*reversed(foremost), *reversed(range(places))):
        if all(abs(place - other) >= apart for other in chosen):
            chosen.append(place)
    return sorted(chosen)


def stack(
    heights: Sequence[int], labels: Sequence[str], foremost: Sequence[int], *, dark: bool, simulated: bool
) -> Canvas:
    """Starts a chart with panels of these heights. Occasions are evenly spaced, since they may be minutes apart."""
    total = sum(heights) + _GAP * (len(heights) - 1)
    canvas = Canvas(total + 160, dark=dark, simulated=simulated)
    shown = _labelled(len(labels), foremost)
    x: Spec = {
        "range": [-max(0.5, len(labels) / 14), len(labels) - 0.5],
        "tickvals": shown,
        "ticktext": [labels[i] for i in shown],
    }
    top = total
    for panel, height in enumerate(heights, 1):
        y = {"domain": [(top - height) / total, top / total], "nticks": 5, "ticksuffix": " "}
        foot: Spec = {"title": "In order, not to scale. Times are UTC.", "tickangle": 0}
        canvas.axes(
            {**x, "showgrid": False, **(foot if panel == len(heights) else {"showticklabels": False})}, y, panel
        )
        top -= height + _GAP
    return canvas


def set_range(canvas: Canvas, panel: int, ends: Sequence[float]) -> None:
    canvas.layout[ref("yaxis", panel)]["range"] = list(ends)


def shift_panel(canvas: Canvas, panel: int, heading: str, rows: Sequence[Shifted], figures: Figures) -> None:
    """Draws the judge's shifts over the bands that its repeat noise explains."""
    canvas.heading(heading, panel)
    canvas.rule("y", 0, panel)
    _noise_bands(canvas, panel, rows, figures)
    _estimated_shifts(canvas, panel, rows, figures)
    _shift_ranges(canvas, panel, rows, figures)
    ends = [end for row in rows if row.shift for end in (row.shift.low, row.shift.high)]
    ends += [way * row.band for row in rows if row.band is not None for way in (-1, 1)]
    set_range(canvas, panel, padded([0, *ends], 0.25, figures.width / 400))


def _noise_bands(canvas: Canvas, panel: int, rows: Sequence[Shifted], figures: Figures) -> None:
    bands = [(row.place, row.band) for row in rows if row.band is not None]
    if bands:
        canvas.add(
            "bar",
            panel,
            name="What repeat noise explains",
            x=[place for place, _ in bands],
            y=[2 * band for _, band in bands],
            base=[-band for _, band in bands],
            width=0.8,
            marker={"color": tint(NEUTRAL, 0.3)},
            hovertext=[f"Repeat noise alone can move the mean by ±{figures.plain(band)}" for _, band in bands],
        )
    for row in rows:
        if row.shift is None and row.band is not None:
            canvas.note(f"noise ±{figures.plain(row.band)}", row.place, -row.band, "x", ref("y", panel), yanchor="top")


def _estimated_shifts(canvas: Canvas, panel: int, rows: Sequence[Shifted], figures: Figures) -> None:
    points = [(row, row.shift) for row in rows if isinstance(row.shift, Estimate)]
    if points:
        means = [shift.mean for _, shift in points]
        canvas.add(
            "scatter",
            panel,
            name="Judge's shift",
            x=[row.place for row, _ in points],
            y=means,
            mode="markers+text" if len(points) <= _MOST_LABELS else "markers",
            text=[f" {figures.signed(mean)}" for mean in means],
            textposition=["top right" if mean >= 0 else "bottom right" for mean in means],
            marker={"color": JUDGE, "size": 11, "symbol": "diamond"},
            error_y=whiskers([shift for _, shift in points], means, JUDGE),
            hovertext=[f"{figures.estimate(shift)}<br>against {row.against}" for row, shift in points],
        )


def _shift_ranges(canvas: Canvas, panel: int, rows: Sequence[Shifted], figures: Figures) -> None:
    spans = [(row, row.shift) for row in rows if isinstance(row.shift, Span)]
    if spans:
        canvas.add(
            "bar",
            panel,
            name="Judge's shift, known only as a range",
            x=[row.place for row, _ in spans],
            y=[span.high - span.low for _, span in spans],
            base=[span.low for _, span in spans],
            width=0.16,
            marker=hatched(),
            hovertext=[f"Somewhere from {figures.span(span)}<br>against {row.against}" for row, span in spans],
        )


def hatched() -> Spec:
    """Returns the marker for a shift that is known only as a range."""
    pattern = {"shape": "/", "fgcolor": JUDGE, "bgcolor": tint(JUDGE, 0.08), "size": 7, "solidity": 0.22}
    return {"color": tint(JUDGE, 0.08), "line": {"color": JUDGE, "width": 1}, "pattern": pattern}


def agreement_panel(
    canvas: Canvas, panel: int, repeats: Sequence[tuple[int, float]], orders: Sequence[tuple[int, float]] = ()
) -> None:
    """Draws the judge's self-agreement by place: when asked again, and when the seats are swapped."""
    canvas.heading("<b>Self-agreement</b>  alpha: 1 is perfect, 0 is chance, shaded is low", panel)
    lowest = min([0, *(alpha for _, alpha in (*repeats, *orders))]) - 0.08
    set_range(canvas, panel, [lowest, 1.2])
    canvas.zone("y", lowest, LOW_ALPHA, panel)
    for name, marker, dash, side, points in (
        ("Asked again", ASKED_AGAIN, "solid", "left", repeats),
        ("Seats swapped", SEATS_SWAPPED, "dot", "right", orders),
    ):
        if points:
            canvas.add(
                "scatter",
                panel,
                name=name,
                x=[place for place, _ in points],
                y=[alpha for _, alpha in points],
                mode="lines+markers+text" if len(points) == 1 else "lines+markers",
                text=[f" {name.lower()} <b>{coefficient(points[0][1])}</b> "],
                textposition=f"middle {side}",
                line={"color": JUDGE, "width": 1.5, "dash": dash},
                marker=marker,
                hovertext=[f"{name}: alpha {coefficient(alpha)}" for _, alpha in points],
            )
