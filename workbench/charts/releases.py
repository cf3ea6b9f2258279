"""The system across releases: its calibrated score beside the raw averages."""

from collections.abc import Mapping
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from workbench.charts.canvas import Canvas, Chart, Spec, inert, padded, whiskers
from workbench.charts.palette import BASELINE, CANDIDATE, NEUTRAL, tint
from workbench.phrases import Figures
from workbench.studies.comparison.results import Calibrated, score_after
from workbench.studies.history import Chain

_MOST_LABELS = 6


class _Line(NamedTuple):
    """The system's level at the start, which has the place 0, and at each release."""

    name: str
    points: dict[int, Calibrated]


def releases_chart(chain: Chain, dark: bool = False) -> Chart:
    """Draws the calibrated score of each release with its interval, and the raw averages that it corrects."""
    breaks, simulated = _breaks(chain), any(one.simulated for one in chain.releases)
    chain = _without_bridges(chain)
    key, line = "releases", _system_line(chain)
    if line is None:
        return Chart(key, "Calibrated score across releases", "There is no result yet. Finish the comparison.")
    figures, names = Figures(chain.range[1] - chain.range[0]), [chain.start, *(one.campaign for one in chain.releases)]
    raw = enumerate([chain.average, *(one.average for one in chain.releases)])
    averages = {place: value for place, value in raw if value is not None}
    averages = averages if len(averages) > 1 else {}  # one alone shows no change
    labelled = list(range(len(names) - 1, -1, -ceil(len(names) / _MOST_LABELS)))
    ends = [*averages.values(), *(end for score in line.points.values() for end in (score.low, score.high))]
    canvas = Canvas(300, dark=dark, simulated=simulated)
    ticks = {"tickvals": labelled, "ticktext": [inert(names[place], 14) for place in labelled]}
    canvas.axes(
        {"range": [-0.12 * len(names), 1.12 * len(names) - 1], "showgrid": False, **ticks},
        {"range": padded(ends, 0.18, figures.width / 200), "nticks": 6, "ticksuffix": " "},
    )
    for place, label in breaks.items():
        canvas.rule("x", place + 0.3, dash="dot")
        canvas.note(label, place + 0.3, 1, "x", "y domain", xanchor="right", yanchor="top", size=11)
    if averages:
        _raw_line(canvas, averages, figures)
    _calibrated_line(canvas, line, {place: averages.get(place) for place in labelled}, figures)
    reading = f"Blue is the system, with its {chain.interval_name}."
    reading += " Raw averages also move with the judge." * bool(averages)
    reading += " A dotted line marks a change of judge or rubric." * bool(breaks)
    return Chart(key, f"{line.name} across releases", reading, canvas.figure())


def _breaks(chain: Chain) -> dict[int, str]:
    """Labels each change of judge or rubric, by the place of the release before it."""
    labels, place = {}, 0
    for release in chain.releases:
        if change := release.chain_break:
            moved = change.bridge and change.bridge.status == "moved"
            bridged = "Bridge: later gains are on another scale" if moved else "Bridge"
            labels[place] = bridged if change.bridge else "Break: no bridge"
        place += not release.is_bridge
    return labels


def _without_bridges(chain: Chain) -> Chain:
    """Gives each release one place. A bridge has the score of the release before it, or of a later direct duel."""
    releases = chain.releases[:1]
    for release in chain.releases[1:]:
        if not release.is_bridge:
            releases.append(release)
        elif release.direct:
            releases[-1] = replace(releases[-1], calibrated=release.calibrated)
    return replace(chain, releases=releases)


def _system_line(chain: Chain) -> _Line | None:
    """Picks the best that is known of the system: its calibrated scores, its gain, or its part of the drift."""
    first = chain.releases[0]
    points = {place: one.calibrated for place, one in enumerate(chain.releases, 1) if one.calibrated}
    if points and chain.anchor is not None:
        return _Line("Calibrated score", {0: Calibrated(*[chain.anchor] * 3), **points})
    if first.gain:
        name, start, step = "Gain", 0.0, first.gain
    elif first.drift and first.drift.before is not None:
        name, start, step = "Score without the judge's shift", first.drift.before, first.drift.system
    else:
        return None
    return _Line(name, {0: Calibrated(start, start, start), 1: score_after(start, step)})


def _raw_line(canvas: Canvas, averages: Mapping[int, float], figures: Figures) -> None:
    canvas.add(
        "scatter",
        name="Raw average (not comparable)",
        x=list(averages),
        y=list(averages.values()),
        mode="lines+markers",
        line={"color": NEUTRAL, "dash": "dash", "width": 1.5},
        marker={"symbol": "circle-open", "size": 8, "line": {"width": 1.5}},
        hovertext=[f"Raw average {figures.plain(value)}: not comparable" for value in averages.values()],
    )


def _calibrated_line(canvas: Canvas, line: _Line, labelled: Mapping[int, float | None], figures: Figures) -> None:
    """Draws the scores. `labelled` holds the places with room for a figure, and the raw average to keep clear of."""
    xs, scores = list(line.points), list(line.points.values())
    means = [score.mean for score in scores]
    outline = [score.high for score in scores] + [score.low for score in reversed(scores)]
    canvas.add("scatter", x=xs + xs[::-1], y=outline, mode="none", fill="toself", fillcolor=tint(CANDIDATE, 0.13))
    canvas.add(
        "scatter",
        name=line.name,
        x=xs,
        y=means,
        mode="lines+markers",
        line={"color": CANDIDATE, "width": 2.5},
        marker={"size": 9, "color": CANDIDATE},
        error_y={**whiskers(scores, means, CANDIDATE), "width": 0},
        hovertext=["", *(f"{line.name} {figures.estimate(score, signed=False)}" for score in scores[1:])],
    )
    origin = f"The start: {figures.plain(means[0])}"
    canvas.add(
        "scatter", x=[0], y=means[:1], mode="markers", marker={"size": 10, "color": BASELINE}, hovertext=[origin]
    )
    for place, score in line.points.items():
        if place in labelled:
            below = (labelled[place] or 0) > score.mean
            side: Spec = {"yanchor": "top", "yshift": -3} if below else {"yanchor": "bottom", "yshift": 3}
            text, font = f"<b>{figures.plain(score.mean)}</b>", {"size": 12, "color": canvas.ink}
            canvas.note(text, place, score.mean, "x", "y", font=font, xanchor="left" if place else "right", **side)
