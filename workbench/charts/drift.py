"""Drift against self-agreement: the judge's shift over the band of its own noise, on an axis of real time."""

from collections.abc import Sequence
from statistics import fmean

from workbench.charts.canvas import Canvas, Chart, padded, ref, whiskers
from workbench.charts.drift_data import Dot, Record, Series, record_of_chain, record_of_scoring
from workbench.charts.palette import ALARM, JUDGE, NEUTRAL, tint
from workbench.charts.time_axis import TimeAxis, headroom
from workbench.charts.timeline import ASKED_AGAIN, SEATS_SWAPPED, hatched, set_range
from workbench.phrases import Figures, coefficient, day
from workbench.stats.agreement import LOW_ALPHA
from workbench.stats.estimate import Estimate, Span
from workbench.studies.history import Chain
from workbench.studies.scoring import Scoring

_KEY, _TITLE = "drift", "Has the judge moved by more than it disagrees with itself?"
_FEW = 12
"""Up to this many sittings are drawn with their intervals, and more as a cloud."""
_WEEK = 7
_BAR = 0.025
"""Half the width of a single sitting's band, as a share of the time shown."""
_NOISE = "The judge's own noise"
_AGREEMENT = {
    "Asked again": (ASKED_AGAIN, "solid", JUDGE),
    "Order swapped": (SEATS_SWAPPED | {"size": 11}, "dot", JUDGE),
    "Scored again": ({"symbol": "triangle-up", "size": 8, "color": NEUTRAL}, "solid", NEUTRAL),
}


def drift_chart(subject: Chain | Scoring, dark: bool = False) -> Chart:
    """Draws the judge's shifts over its noise, its self-agreement beneath, and what happened along the way."""
    record = record_of_chain(subject) if isinstance(subject, Chain) else record_of_scoring(subject)
    if not record.series and not record.agreement:
        return Chart(_KEY, _TITLE, "No question has been asked twice, so the judge's own noise is unknown.")
    figures, axis = Figures(subject.range[1] - subject.range[0]), TimeAxis(record.times)
    placed = axis.place([] if axis.lone else record.events)
    heights = [*([150, 90] if axis.lone else [200, 90])[: len(record.series)], *[90] * bool(record.agreement)]
    heights[0] += (room := headroom(placed))
    canvas = axis.stack(heights, dark=dark, simulated=record.simulated)
    for panel, series in enumerate(record.series, 1):
        _shift_panel(canvas, axis, panel, series, figures)
    if record.agreement:
        _agreement_panel(canvas, axis, len(heights), record)
    low, high = canvas.layout["yaxis"]["range"]
    set_range(canvas, 1, [low, high + (high - low) * room / (heights[0] - room)])
    axis.mark(canvas, len(heights), placed)
    return Chart(_KEY, _TITLE, _reading(record, axis.lone), canvas.figure())


def _reading(record: Record, lone: bool) -> str:
    parts = []
    if any(series.runs for series in record.series):
        parts.append(
            "There is only one run so far. Grey is where the next should land if the judge does not change."
            if lone
            else "Each dot is the same work, judged again. An unchanged judge stays in the grey about 95% of the time."
        )
    if not lone and any(_is_few(series) and run[-1].shift for series in record.series for run in series.runs):
        parts.append("The lines through the dots are 95% intervals.")
    if any(series.changes for series in record.series):
        parts.append("Red is the average since the change.")
    if between := [dot for series in record.series for dot in series.releases]:
        ranged = any(isinstance(dot.shift, Span) for dot in between)
        mark = "A hatched range is all that duels can say of" if ranged else "A diamond is"
        parts.append(f"{mark} the judge's shift since the baseline was scored.")
    return " ".join([*parts, *record.remarks]) or "Only its agreement with itself could be measured."


def _is_few(series: Series) -> bool:
    return sum(map(len, series.runs)) <= _FEW


def _shift_panel(canvas: Canvas, axis: TimeAxis, panel: int, series: Series, figures: Figures) -> None:
    canvas.heading(series.heading, panel)
    canvas.rule("y", 0, panel)
    few = _is_few(series)
    shared = axis.lone and bool(series.releases)  # the release has the sitting's place
    for run in series.runs:
        _band(canvas, axis, panel, run, figures, 0.7 * shared)
    dots = [] if shared else [dot for run in series.runs for dot in run]
    _dots(canvas, axis, panel, dots, figures, few)
    _releases(canvas, axis, panel, series.releases, figures)
    for since, until, shift in series.changes:
        _change(canvas, panel, (axis.x(since), axis.x(until, 0.005)), shift, figures)
    ends = [way * dot.band for run in (*series.runs, series.releases) for dot in run if dot.band for way in (-1, 1)]
    ends += [dot.shift.mean for dot in dots if dot.shift and dot.shift.mean is not None]
    whole = [*series.releases, *(dots if few else ())]
    ends += [end for dot in whole if dot.shift for end in (dot.shift.low, dot.shift.high)]
    set_range(canvas, panel, padded([0, *ends], 0.3 if axis.lone else 0.1, figures.width / 400))


def _area(canvas: Canvas, panel: int, xs: Sequence[str], bands: Sequence[float]) -> None:
    outline = {"x": [*xs, *reversed(xs)], "y": [*bands, *(-band for band in reversed(bands))]}
    canvas.add("scatter", panel, name=_NOISE, **outline, mode="none", fill="toself", fillcolor=tint(NEUTRAL, 0.26))


def _band(canvas: Canvas, axis: TimeAxis, panel: int, run: Sequence[Dot], figures: Figures, start: float) -> None:
    """Shades what noise explains over a run. That of a single sitting begins a share `start` of the axis after it."""
    known = [(dot.at, dot.band) for dot in run if dot.band is not None]
    if len(known) > 1:
        first, *later = known
        times, bands = zip((first[0], later[0][1]), *later, strict=True)
        _area(canvas, panel, [*map(axis.x, times), axis.x(times[-1], _BAR)], [*bands, bands[-1]])
    elif known:
        ((at, band),) = known
        _area(canvas, panel, [axis.x(at, start), axis.x(at, 1.3 if axis.lone else _BAR)], [band] * 2)
        if axis.lone:
            place = (axis.x(at, 1), band, ref("x", panel), ref("y", panel))
            canvas.note(f"within <b>±{figures.plain(band)}</b>", *place, yanchor="bottom")


def _hover(dot: Dot, figures: Figures, lone: bool) -> str:
    shift = figures.estimate(dot.shift) if dot.shift else "Later runs are compared with this one"
    noise = f"<br>Noise explains ±{figures.plain(dot.band)}" if dot.shift and dot.band is not None else ""
    return f"{dot.name}{'' if lone else ', ' + day(dot.at)}<br>{shift}{noise}"


def _dots(canvas: Canvas, axis: TimeAxis, panel: int, dots: Sequence[Dot], figures: Figures, few: bool) -> None:
    if starts := [dot for dot in dots if dot.shift is None]:
        canvas.add(
            "scatter",
            panel,
            x=[axis.x(dot.at) for dot in starts],
            y=[0] * len(starts),
            mode="markers",
            marker={"color": canvas.paper, "size": 9, "line": {"color": JUDGE, "width": 2}},
            hovertext=[_hover(dot, figures, axis.lone) for dot in starts],
        )
    if later := [(dot, dot.shift) for dot in dots if isinstance(dot.shift, Estimate)]:
        means = [shift.mean for _, shift in later]
        canvas.add(
            "scatter",
            panel,
            x=[axis.x(dot.at) for dot, _ in later],
            y=means,
            mode="markers",
            marker={"color": JUDGE, "size": 9 if few else 6 if len(later) < 120 else 4, "opacity": 1 if few else 0.8},
            error_y=whiskers([shift for _, shift in later], means, tint(JUDGE, 0.55)) | {"width": 0} if few else None,
            hovertext=[_hover(dot, figures, False) for dot, _ in later],
        )


def _releases(canvas: Canvas, axis: TimeAxis, panel: int, dots: Sequence[Dot], figures: Figures) -> None:
    """Draws the judge's part in each release's change of score: as a point where it is known, else as a range."""
    reach = 4 * _BAR if axis.lone else _BAR / 2
    for dot in dots:
        xs, hover = [axis.x(dot.at, -reach), axis.x(dot.at, reach)], _hover(dot, figures, axis.lone)
        if dot.band is not None:
            _area(canvas, panel, [axis.x(dot.at, -2 * reach), axis.x(dot.at, 2 * reach)], [dot.band] * 2)
        if isinstance(shift := dot.shift, Span):
            style = hatched()
            canvas.add(
                "scatter",
                panel,
                name="Shift at a release, as a range",
                x=[*xs, *reversed(xs), xs[0]],
                y=[shift.low, shift.low, shift.high, shift.high, shift.low],
                mode="lines",
                line=style["line"],
                fill="toself",
                fillpattern=style["pattern"],
                hovertext=hover,
            )
            if axis.lone:
                place = (xs[1], shift.low / 2 + shift.high / 2, ref("x", panel), ref("y", panel))
                canvas.note(f"<b>{figures.span(shift)}</b>", *place, xanchor="left", xshift=6, bgcolor=canvas.paper)
        elif shift:
            canvas.add(
                "scatter",
                panel,
                name="Shift at a release",
                x=[axis.x(dot.at)],
                y=[shift.mean],
                mode="markers+text",
                text=[f" <b>{figures.signed(shift.mean)}</b>"],
                textposition="middle right",
                marker={"color": JUDGE, "size": 12, "symbol": "diamond"},
                error_y=whiskers([shift], [shift.mean], JUDGE),
                hovertext=[hover],
            )


def _change(canvas: Canvas, panel: int, xs: tuple[str, str], shift: Estimate, figures: Figures) -> None:
    """Draws the size that the watch gives a change, over the sittings since it began."""
    line = {"color": ALARM, "width": 2.5}
    canvas.add("scatter", panel, x=xs, y=[shift.mean] * 2, mode="lines", line=line)
    place = (xs[1], shift.mean, ref("x", panel), ref("y", panel))
    font = {"size": 13, "color": ALARM}
    canvas.note(f"<b>{figures.signed(shift.mean)}</b>", *place, xanchor="left", xshift=3, font=font)


def _agreement_panel(canvas: Canvas, axis: TimeAxis, panel: int, record: Record) -> None:
    """Draws the alphas: one mark for each sitting, or among many sittings a line of weekly averages."""
    few = max(map(len, record.agreement.values())) <= _FEW
    smoothed = "" if few else f", over {_WEEK} runs"
    canvas.heading(f"<b>Self-agreement</b>  alpha{smoothed}: 1 is perfect, shaded is low", panel)
    lowest = min(0, *(alpha for points in record.agreement.values() for _, alpha in points)) - 0.08
    set_range(canvas, panel, [lowest, 1.12])
    canvas.layout[ref("yaxis", panel)] |= {"tick0": 0, "dtick": 0.5}
    canvas.zone("y", lowest, LOW_ALPHA, panel, colour=tint(ALARM, 0.07))
    for index, (name, points) in enumerate(record.agreement.items()):
        (marker, dash, colour), alphas = _AGREEMENT[name], [alpha for _, alpha in points]
        shown = alphas if few else [fmean(alphas[max(0, end - _WEEK) : end]) for end in range(1, len(alphas) + 1)]
        canvas.add(
            "scatter",
            panel,
            name=name,
            x=[axis.x(at) for at, _ in points],
            y=shown,
            mode="markers+text" if axis.lone else "lines+markers" if few or len(points) == 1 else "lines",
            text=[f"  {name.lower()} <b>{coefficient(alphas[0])}</b>  "] if axis.lone else None,
            textposition=("middle right", "middle left", "bottom right")[index],
            line={"color": colour, "width": 1.6, "dash": dash},
            marker=marker,
            hovertext=[f"{name}: alpha {coefficient(alpha)}" for alpha in shown],
        )
