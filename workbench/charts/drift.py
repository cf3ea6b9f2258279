"""Drift against self-agreement, across releases and sittings."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from workbench.charts.canvas import Canvas, Chart, inert, padded, ref, whiskers
from workbench.charts.palette import BASELINE, CANDIDATE, NEUTRAL, tint
from workbench.charts.timeline import Shifted, agreement_panel, set_range, shift_panel, stack, when
from workbench.errors import count
from workbench.phrases import Figures, percent
from workbench.studies.comparison.results import Calibrated, SittingResult
from workbench.studies.history import Chain, Release
from workbench.studies.scoring import Scoring

_IN_SCORES = "<b>The judge's shift in scores</b>  below 0 is stricter"
_IN_DUELS = "<b>The judge's shift in duel points</b>  above 0 leans more to the candidate"
_NEXT = "if asked<br>again"
_SHIFT = "A diamond whose whiskers clear zero says that the judge shifted (one in 20 may by chance)."
_BAND = f"{_SHIFT} Grey is what its own repeat noise explains."


class Occasion(NamedTuple):
    """A sitting of a release, at its place on the time axis."""

    place: int
    release: Release
    sitting: SittingResult


class SystemLine(NamedTuple):
    """The system's level at the start and at each release."""

    name: str
    start: float
    points: list[tuple[int, Calibrated]]


def drift_chart(chain: Chain, dark: bool = False) -> Chart:
    """Draws a chain's scores above the judge's shifts and its self-agreement, on one axis of sittings."""
    key, title = "drift", "Drift against self-agreement"
    figures = Figures(chain.range[1] - chain.range[0])
    occasions = _occasions(chain)
    firsts = [occasion for occasion in occasions if occasion.sitting.number == 1]
    system, averages = _system_line(chain, firsts), _raw_averages(chain, firsts)
    if system is None:
        return Chart(key, title, "There is no result yet. Finish the comparison to see how steady its judge is.")
    labels = [f"<b>{inert(chain.start, 14)}</b><br>start", *(_label(one, len(occasions) > 1) for one in occasions)]
    scores, duels = _shifts(occasions, chain.releases[-1].sittings)
    if any(row.place == len(labels) for row in (*scores, *duels)):
        labels.append(_NEXT)
    shifts = [(heading, rows) for heading, rows in ((_IN_SCORES, scores), (_IN_DUELS, duels)) if rows]
    repeats, orders = _alphas([one for one in occasions if not one.sitting.lopsided])
    heights = [190, *(110 for _ in shifts), *([90] if repeats or orders else [])]
    simulated = any(release.simulated for release in chain.releases)
    canvas = stack(heights, labels, [0, *(o.place for o in firsts)], dark=dark, simulated=simulated)
    if len(occasions) == 1:
        del canvas.layout[ref("xaxis", len(heights))]["title"]  # it speaks of times, and none is shown
    _score_panel(canvas, system, averages, len(labels), figures)
    for panel, (heading, rows) in enumerate(shifts, 2):
        shift_panel(canvas, panel, heading, rows, figures)
    if repeats or orders:
        agreement_panel(canvas, len(heights), repeats, orders)
    return Chart(key, title, _reading([*scores, *duels], bool(averages)) + _without_alpha(occasions), canvas.figure())


def _occasions(chain: Chain) -> list[Occasion]:
    held = sorted(((r, s) for r in chain.releases for s in r.sittings), key=lambda pair: pair[1].opened)
    return [Occasion(place, *pair) for place, pair in enumerate(held, 1)]


def _alphas(occasions: Sequence[Occasion]) -> tuple[list[tuple[int, float]], list[tuple[int, float]]]:
    """Returns the judge's self-agreement by place: when asked again, and when the seats are swapped."""
    repeats = [(o.place, o.sitting.repeat_alpha) for o in occasions if o.sitting.repeat_alpha is not None]
    return repeats, [(o.place, o.sitting.order_alpha) for o in occasions if o.sitting.order_alpha is not None]


def _without_alpha(occasions: Sequence[Occasion]) -> str:
    """Gives the raw agreement of the sittings that are too lopsided for alpha, and so are not drawn in its panel."""
    lopsided = [one.sitting for one in occasions if one.sitting.lopsided]
    shares = [share for one in lopsided for share in (one.repeat_agreement, one.order_agreement) if share is not None]
    if not shares:
        return ""
    return (
        f" No alpha is drawn for {count(len(lopsided), 'sitting')} in which one campaign won nearly every verdict. "
        f"There the judge named the same winner at least {percent(min(shares))} of the time."
    )


def _reading(rows: Sequence[Shifted], with_averages: bool) -> str:
    parts = ["Blue is the system, with its 95% interval."]
    if with_averages:
        parts.append("The dashed raw averages are not comparable.")
    if any(row.shift and row.shift.mean is not None for row in rows):
        banded = any(row.band is not None for row in rows)
        parts.append(_BAND if banded else _SHIFT)
        if sum(row.shift is not None for row in rows) > 1:
            parts.append("A release is set against the one before, and a later sitting against its first.")
    elif any(row.band is not None for row in rows):
        parts.append("Grey is how far repeat noise alone could move the result if the judge were asked again.")
    if any(row.shift and row.shift.mean is None for row in rows):
        parts.append("Duels alone bound the judge's shift only to the hatched range.")
    return " ".join(parts)


def _label(occasion: Occasion, timed: bool) -> str:
    """Labels an occasion. A lone one has no time, so that the same files give the same report in any workspace."""
    name, sitting = inert(occasion.release.campaign, 14), occasion.sitting
    lead = f"<b>{name}</b>" if sitting.number == 1 else f"{name}<br>sitting {sitting.number}"
    time = f"<br>{when(sitting.opened)}" if timed else ""
    return f"{lead}{time}{'' if sitting.finished else '<br>unfinished'}"


def _shifts(occasions: Sequence[Occasion], latest: Sequence[SittingResult]) -> tuple[list[Shifted], list[Shifted]]:
    """Returns the judge's shifts in scores and in duel points.

    A first sitting's noise band is for a second one, so it is drawn after the last occasion.
    """
    scores, duels = [], []
    for place, release, sitting in occasions:
        if sitting.number == 1 and release.drift and release.drift.judge:
            scores.append(Shifted(place, release.drift.judge, release.drift.noise_band, "the baseline's sealed scores"))
        first = f"the first sitting of {inert(release.comparison)}"
        if sitting.score_shift:
            scores.append(Shifted(place, sitting.score_shift, sitting.score_noise_band, first))
        if sitting.shift:
            duels.append(Shifted(place, sitting.shift, sitting.noise_band, first))
    if len(latest) == 1:
        for rows, band in ((scores, latest[0].score_noise_band), (duels, latest[0].noise_band)):
            if band is not None:
                rows.append(Shifted(len(occasions) + 1, None, band, ""))
    return scores, duels


def _system_line(chain: Chain, firsts: Sequence[Occasion]) -> SystemLine | None:
    """Picks the best that is known of the system: its calibrated scores, its gain, or its part of the drift."""
    calibrated = [(o.place, o.release.calibrated) for o in firsts if o.release.calibrated]
    if calibrated and chain.anchor is not None:
        return SystemLine("Calibrated score", chain.anchor, calibrated)
    place, release, _ = firsts[0]
    if release.gain:
        name, start, step = "Gain, with no score to anchor it", 0.0, release.gain
    elif release.drift and release.drift.before is not None:
        name, start, step = "Score without the judge's shift", release.drift.before, release.drift.system
    else:
        return None
    return SystemLine(name, start, [(place, Calibrated(start + step.mean, start + step.low, start + step.high))])


def _raw_averages(chain: Chain, firsts: Sequence[Occasion]) -> dict[int, float]:
    """Returns the raw averages by place. One alone shows no change, and is left out."""
    raw = [(0, chain.average), *((o.place, o.release.average) for o in firsts)]
    known = {place: value for place, value in raw if value is not None}
    return known if len(known) > 1 else {}


def _raw_line(canvas: Canvas, averages: Mapping[int, float], system: Mapping[int, float], figures: Figures) -> None:
    canvas.add(
        "scatter",
        name="Raw average (not comparable)",
        x=list(averages),
        y=list(averages.values()),
        mode="lines+markers+text",
        text=["" if system.get(x) == y else f" {figures.plain(y)}" for x, y in averages.items()],
        textposition=["top right" if y > system.get(x, y) else "bottom right" for x, y in averages.items()],
        textfont={"color": canvas.muted},
        line={"color": NEUTRAL, "dash": "dash", "width": 1.5},
        marker={"symbol": "circle-open", "size": 9, "line": {"width": 1.5}},
        hovertext=[f"Raw average {figures.plain(value)}: not comparable" for value in averages.values()],
    )


def _score_panel(
    canvas: Canvas, system: SystemLine, averages: Mapping[int, float], places: int, figures: Figures
) -> None:
    name, start, points = system
    canvas.heading(f"<b>The system</b>  {name.lower()}", 1)
    line = [(0, Calibrated(start, start, start)), *points]
    xs, means = [place for place, _ in line], [score.mean for _, score in line]
    # Later sittings never replace a finding, so the last one is carried to the edge.
    ribbon = [*line, (places - 0.5, line[-1][1])] if xs[-1] < places - 1 else line
    canvas.add(
        "scatter",
        x=[x for x, _ in ribbon] + [x for x, _ in reversed(ribbon)],
        y=[score.high for _, score in ribbon] + [score.low for _, score in reversed(ribbon)],
        mode="none",
        fill="toself",
        fillcolor=tint(CANDIDATE, 0.13),
    )
    if averages:
        _raw_line(canvas, averages, dict(zip(xs, means, strict=True)), figures)
    canvas.add(
        "scatter",
        name=name,
        x=xs,
        y=means,
        mode="lines+markers+text",
        text=[f" <b>{figures.plain(mean)}</b> " for mean in means],
        textposition=["middle left"]
        + ["bottom right" if averages.get(x, s.mean) > s.mean else "top right" for x, s in points],
        line={"color": CANDIDATE, "width": 2.5},
        marker={"size": 10, "color": CANDIDATE},
        error_y={**whiskers([score for _, score in line], means, CANDIDATE), "width": 0},
        hovertext=["", *(f"{name} {figures.estimate(score, signed=False)}" for _, score in points)],
    )
    origin = f"The start: {figures.plain(start)}"
    canvas.add("scatter", x=[0], y=[start], mode="markers", marker={"size": 11, "color": BASELINE}, hovertext=[origin])
    ends = [*averages.values(), *(end for _, score in line for end in (score.low, score.high))]
    set_range(canvas, 1, padded(ends, 0.18, figures.width / 200))


def sittings_chart(found: Scoring, dark: bool = False) -> Chart:
    """Draws how a scoring's later sittings moved from the first, above the judge's self-agreement."""
    key, title = "sittings", "Drift against self-agreement"
    rows = [Shifted(i, s.shift, s.noise_band, "the first sitting") for i, s in enumerate(found.sittings) if s.shift]
    if not rows:
        return Chart(key, title, "One sitting cannot show drift. Score the same submissions again in a new sitting.")
    labels = [f"sitting {s.number}<br>{when(s.opened)}{'' if s.finished else '<br>unfinished'}" for s in found.sittings]
    repeats = [(i, s.repeat_alpha) for i, s in enumerate(found.sittings) if s.repeat_alpha is not None]
    canvas = stack([140, 90] if repeats else [140], labels, [0], dark=dark, simulated=found.simulated)
    shift_panel(canvas, 1, _IN_SCORES, rows, Figures(found.range[1] - found.range[0]))
    if repeats:
        agreement_panel(canvas, 2, repeats)
    return Chart(key, title, f"Each sitting scored the same work as the first. {_BAND}", canvas.figure())
