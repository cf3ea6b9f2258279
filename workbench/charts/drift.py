"""Drift against self-agreement, across releases and sittings."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.charts.canvas import Canvas, Chart, inert, padded, whiskers
from workbench.charts.palette import BASELINE, CANDIDATE, NEUTRAL, tint
from workbench.charts.timeline import Shifted, agreement_panel, set_range, shift_panel, stack, when
from workbench.studies.comparison.results import Calibrated, SittingResult
from workbench.studies.history import Chain, Release
from workbench.studies.phrases import Figures
from workbench.studies.scoring import Scoring

_IN_SCORES = "<b>The judge's shift in scores</b>  below 0 is stricter"
_IN_DUELS = "<b>The judge's shift in duel points</b>  above 0 leans more to the candidate"
_NEXT = "a next sitting<br>(not yet run)"
_BAND = "A diamond whose whiskers clear zero is a real shift of the judge; grey is what its own repeat noise explains."


class Occasion(NamedTuple):
    place: int
    release: Release
    sitting: SittingResult


def drift_chart(chain: Chain, dark: bool = False) -> Chart:
    key, title = "drift", "Drift against self-agreement"
    if not any(release.gain or release.drift for release in chain.releases):
        return Chart(key, title, "There are no verdicts yet. Run the comparison to see how steady its judge is.")
    figures = Figures(chain.range[1] - chain.range[0])
    held = sorted(((r, s) for r in chain.releases for s in r.sittings), key=lambda pair: pair[1].opened)
    occasions = [Occasion(place, *pair) for place, pair in enumerate(held, 1)]
    labels = [f"<b>{inert(chain.start, 20)}</b><br>start", *(_label(occasion) for occasion in occasions)]
    scores, duels = _shifts(occasions)
    latest = chain.releases[-1].sittings
    if len(latest) == 1:
        for rows, band in ((scores, latest[0].score_noise_band), (duels, latest[0].noise_band)):
            if band is not None:
                rows.append(Shifted(len(occasions) + 1, None, band, ""))
    if any(row.place == len(labels) for row in (*scores, *duels)):
        labels.append(_NEXT)
    shifts = [(heading, rows) for heading, rows in ((_IN_SCORES, scores), (_IN_DUELS, duels)) if rows]
    repeats = [(o.place, o.sitting.repeat_alpha) for o in occasions if o.sitting.repeat_alpha is not None]
    orders = [(o.place, o.sitting.order_alpha) for o in occasions if o.sitting.order_alpha is not None]
    heights = [190, *(110 for _ in shifts), *([90] if repeats or orders else [])]
    canvas = stack(heights, labels, dark=dark, simulated=any(release.simulated for release in chain.releases))
    _score_panel(canvas, chain, [o for o in occasions if o.sitting.number == 1], len(labels), figures)
    for panel, (heading, rows) in enumerate(shifts, 2):
        shift_panel(canvas, panel, heading, rows, figures)
    if repeats or orders:
        agreement_panel(canvas, len(heights), repeats, orders)
    return Chart(key, title, _reading(chain, [*scores, *duels]), canvas.figure())


def _reading(chain: Chain, rows: Sequence[Shifted]) -> str:
    parts = ["Blue is the system, with its 95% interval."]
    if any(release.average is not None for release in chain.releases):
        parts.append("Raw averages also move with the judge.")
    if any(row.shift and row.shift.mean is not None for row in rows):
        banded = any(row.band is not None for row in rows)
        parts.append(_BAND if banded else "A diamond whose whiskers clear zero is a real shift of the judge.")
    elif any(row.band is not None for row in rows):
        parts.append("Grey is how far repeat noise alone could move a next sitting.")
    if any(row.shift and row.shift.mean is None for row in rows):
        parts.append("Duels alone bound the judge's shift only to the hatched range.")
    return " ".join(parts)


def _label(occasion: Occasion) -> str:
    name, sitting = inert(occasion.release.campaign, 20), occasion.sitting
    lead = f"<b>{name}</b>" if sitting.number == 1 else f"{name}<br>sitting {sitting.number}"
    return f"{lead}<br>{when(sitting.opened)}{'' if sitting.finished else '<br>unfinished'}"


def _shifts(occasions: Sequence[Occasion]) -> tuple[list[Shifted], list[Shifted]]:
    """In scores and in duel points. A first sitting's band is for a second one, so it is not drawn under the first."""
    scores, duels = [], []
    for place, release, sitting in occasions:
        if sitting.number == 1 and release.drift and release.drift.judge:
            scores.append(Shifted(place, release.drift.judge, None, "the baseline's sealed scores"))
        first = f"the first sitting of {inert(release.comparison)}"
        if sitting.score_shift:
            scores.append(Shifted(place, sitting.score_shift, sitting.score_noise_band, first))
        if sitting.shift:
            duels.append(Shifted(place, sitting.shift, sitting.noise_band, first))
    return scores, duels


def _system_line(chain: Chain, firsts: Sequence[Occasion]) -> tuple[str, float, list[tuple[int, Calibrated]]]:
    """The best that is known of the system: its name, where it starts, and where it goes."""
    calibrated = [(o.place, o.release.calibrated) for o in firsts if o.release.calibrated]
    if calibrated and chain.anchor is not None:
        return "Calibrated score", chain.anchor, calibrated
    place, release, _ = next(o for o in firsts if o.release.gain or o.release.drift)
    if release.drift and release.drift.before is not None:
        name, start, step = "Score without the judge's shift", release.drift.before, release.drift.system
    else:
        name, start = "Gain (no score to anchor it)", 0.0
        step = release.gain or release.drift.system  # type: ignore[union-attr]
    return name, start, [(place, Calibrated(start + step.mean, start + step.low, start + step.high))]


def _score_panel(canvas: Canvas, chain: Chain, firsts: Sequence[Occasion], places: int, figures: Figures) -> None:
    name, start, points = _system_line(chain, firsts)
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
    raw = [(0, chain.average), *((o.place, o.release.average) for o in firsts)]
    averages = [(place, value) for place, value in raw if value is not None] if start else []
    if len(averages) > 1:
        system = dict(zip(xs, means, strict=True))
        canvas.add(
            "scatter",
            name="Raw average (not comparable)",
            x=[place for place, _ in averages],
            y=[value for _, value in averages],
            mode="lines+markers+text",
            text=["" if system.get(x) == value else f" {figures.plain(value)}" for x, value in averages],
            textposition=["top right" if value > system.get(x, value) else "bottom right" for x, value in averages],
            textfont={"color": canvas.muted},
            line={"color": NEUTRAL, "dash": "dash", "width": 1.5},
            marker={"symbol": "circle-open", "size": 9, "line": {"width": 1.5}},
            hovertext=[f"Raw average {figures.plain(value)}: not comparable" for _, value in averages],
        )
    other = dict(averages)
    canvas.add(
        "scatter",
        name=name,
        x=xs,
        y=means,
        mode="lines+markers+text",
        text=[f" <b>{figures.plain(mean)}</b> " for mean in means],
        textposition=["middle left"]
        + ["bottom right" if other.get(x, s.mean) > s.mean else "top right" for x, s in points],
        line={"color": CANDIDATE, "width": 2.5},
        marker={"size": 10, "color": CANDIDATE},
        error_y={**whiskers([score for _, score in line], means, CANDIDATE), "width": 0},
        hovertext=["", *(f"{name} {figures.estimate(score, signed=False)}" for _, score in points)],
    )
    origin = f"{inert(chain.start)}: {figures.plain(start)}, where the chain starts"
    canvas.add("scatter", x=[0], y=[start], mode="markers", marker={"size": 11, "color": BASELINE}, hovertext=[origin])
    ends = [*other.values(), *(end for _, score in line for end in (score.low, score.high))]
    set_range(canvas, 1, padded(ends, 0.18, figures.width / 200))


def sittings_chart(found: Scoring, dark: bool = False) -> Chart:
    key, title = "sittings", "Drift against self-agreement"
    rows = [Shifted(i, s.shift, s.noise_band, "the first sitting") for i, s in enumerate(found.sittings) if s.shift]
    if not rows:
        return Chart(key, title, "One sitting cannot show drift. Score the same submissions again in a new sitting.")
    labels = [f"sitting {s.number}<br>{when(s.opened)}{'' if s.finished else '<br>unfinished'}" for s in found.sittings]
    repeats = [(i, s.repeat_alpha) for i, s in enumerate(found.sittings) if s.repeat_alpha is not None]
    canvas = stack([140, 90] if repeats else [140], labels, dark=dark, simulated=found.simulated)
    shift_panel(canvas, 1, _IN_SCORES, rows, Figures(found.range[1] - found.range[0]))
    if repeats:
        agreement_panel(canvas, 2, repeats)
    return Chart(key, title, f"Each sitting scored the same work as the first. {_BAND}", canvas.figure())
