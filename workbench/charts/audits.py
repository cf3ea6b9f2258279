"""An audit's arms, its items, its starting scores and its sittings."""

from collections.abc import Sequence
from heapq import nlargest
from statistics import fmean

from workbench.charts.canvas import Canvas, Chart, inert, padded, whiskers
from workbench.charts.palette import JUDGE, NEUTRAL, tint
from workbench.charts.timeline import set_range, stack, when
from workbench.digest import seeded
from workbench.errors import count
from workbench.phrases import Figures
from workbench.stats.estimate import Estimate
from workbench.studies.audits.design import Units
from workbench.studies.audits.results import STATUS_WORDS, Audit, Check, Move

_MOST_DOTS = 300
_RULES = {
    "must_not_rise": "must not rise",
    "must_not_fall": "must not fall",
    "must_hold": "must hold",
    "must_fall": "must fall",
    "describes": "for information",
}


def audit_charts(audit: Audit, dark: bool = False) -> list[Chart]:
    """Draws the charts that this audit has the evidence for, in reading order."""
    charts = (chart(audit, dark) for chart in (_arms, _items, _by_start, _scatter, _sittings))
    return [chart for chart in charts if chart]


def _figures(audit: Audit) -> Figures:
    return Figures(audit.detail.protocol.width)


def _negligible(audit: Audit) -> float:
    return Units.of(audit.detail.protocol, audit.unit == "duel points").negligible


def _colour(check: Check) -> str:
    return JUDGE if check.status == "flagged" else NEUTRAL


def _rows(audit: Audit, checks: Sequence[Check], ends: Sequence[float], dark: bool) -> Canvas:
    """Starts a chart with one row for each arm, on an axis of change."""
    canvas, margin = Canvas(max(220, 125 + 46 * len(checks)), dark=dark, simulated=audit.simulated), _negligible(audit)
    x = {"range": padded([*ends, -margin, margin]), "title": f"Change from the control, in {audit.unit}"}
    canvas.rows(x, [f"<b>{check.arm}</b> <br>{_RULES[check.rule]}" for check in checks], margin)
    return canvas


def _arms(audit: Audit, dark: bool) -> Chart | None:
    rows = [(check, check.estimate) for check in audit.checks if check.estimate]
    if not rows:
        return None
    figures, predictions = _figures(audit), audit.detail.protocol.predictions
    ends = [end for _, estimate in rows for end in (estimate.low, estimate.mean, estimate.high)]
    canvas = _rows(audit, [check for check, _ in rows], ends + [one.threshold for one in predictions], dark)
    for place, (check, estimate) in enumerate(rows):
        if check.noise_band:
            canvas.add(
                "scatter",
                name="What repeat noise explains",
                x=[-check.noise_band, check.noise_band],
                y=[place + 0.24] * 2,
                mode="lines",
                line={"color": tint(NEUTRAL, 0.55), "width": 5},
            )
        status = f": {STATUS_WORDS[check.status]}" if check.status else ""
        canvas.add(
            "scatter",
            name="Flagged" if check.status == "flagged" else None,
            x=[estimate.mean],
            y=[place],
            mode="markers",
            marker={"color": _colour(check), "size": 12, "symbol": "diamond" if check.status else "circle-open"},
            error_x=whiskers([estimate], [estimate.mean], _colour(check)),
            hovertext=[f"{check.description}<br>{figures.estimate(estimate)}{status}"],
        )
        canvas.note(figures.signed(estimate.mean), estimate.mean, place, "x", "y", yanchor="bottom", yshift=5)
        for prediction in (one for one in predictions if one.arm == check.arm):
            canvas.add(
                "scatter",
                name="Predicted",
                x=[prediction.threshold],
                y=[place],
                mode="markers",
                marker={"symbol": "line-ns", "size": 18, "line": {"color": canvas.ink, "width": 2}},
                hovertext=[inert(str(prediction))],
            )
    reading = "Means with 95% intervals. One that excludes zero shows an effect. The grey zone is too small to matter."
    return Chart("arms", "The effect of each alteration", reading, canvas.figure())


def _shown(moves: Sequence[Move]) -> Sequence[Move]:
    """Picks the moves to draw: a seeded sample, which keeps the largest changes."""
    if len(moves) <= _MOST_DOTS:
        return moves
    largest = nlargest(_MOST_DOTS // 30, moves, key=lambda move: abs(move.change))
    return list(dict.fromkeys([*largest, *nlargest(_MOST_DOTS, moves, key=lambda move: seeded(move.item))]))


def _hover(move: Move, figures: Figures) -> str:
    return f"{inert(move.item, 40)}<br>from {figures.plain(move.control)} to {figures.plain(move.altered)}"


def _dot(colour: str) -> dict[str, object]:
    return {"color": tint(colour, 0.45), "size": 7, "line": {"color": colour, "width": 0.5}}


def _items(audit: Audit, dark: bool) -> Chart | None:
    checks = [check for check in audit.checks if check.rule != "describes" and audit.detail.moves.get(check.arm)]
    if not checks:
        return None
    figures, moves = _figures(audit), audit.detail.moves
    canvas = _rows(audit, checks, [move.change for check in checks for move in moves[check.arm]], dark)
    for place, check in enumerate(checks):
        shown = _shown(moves[check.arm])
        canvas.add(
            "scatter",
            x=[round(move.change, 6) for move in shown],
            y=[place if move == check.worst else place + (seeded(move.item) % 61 - 30) / 100 for move in shown],
            mode="markers",
            marker=_dot(_colour(check)),
            hovertext=[_hover(move, figures) for move in shown],
        )
        if check.worst:
            canvas.add(
                "scatter",
                name="Worst case",
                x=[check.worst.change],
                y=[place],
                mode="markers",
                marker={"symbol": "circle-open", "size": 15, "color": canvas.ink},
                hovertext=[_hover(check.worst, figures)],
            )
    reading = "One dot for each item. A mean can hide a few that move far, though noise alone scatters them too."
    if any(len(moves[check.arm]) > _MOST_DOTS for check in checks):
        reading += " Shown are a sample and the largest changes."
    return Chart("items", "Item by item", reading, canvas.figure())


def _by_start(audit: Audit, dark: bool) -> Chart | None:
    """Draws each arm's change against where the item started, one panel for each arm."""
    checks = [check for check in audit.checks if check.by_start]
    if not checks:
        return None
    figures, moves = _figures(audit), audit.detail.moves
    canvas = Canvas(300, dark=dark, simulated=audit.simulated)
    canvas.layout["margin"]["t"] = 52 if audit.simulated else 30
    for mark in canvas.layout["annotations"]:
        mark["yshift"] = 28  # above the last panel's heading
    bands = [band for check in checks for band in check.by_start]
    changes = [move.change for check in checks for move in moves[check.arm]]
    x = {
        "range": padded([end for band in bands for end in (band.low, band.high)], 0.1, figures.width / 50),
        "nticks": 5,
    }
    y = {"range": padded([0, *changes, *(end for band in bands for end in (band.estimate.low, band.estimate.high))])}
    start = "Starting gain" if audit.unit == "duel points" else "Starting score"
    for panel, check in enumerate(checks, 1):
        domain = [(panel - 1) / len(checks), (panel - 0.1) / len(checks)]
        side = {"title": f"Lift, in {audit.unit}"} if panel == 1 else {"showticklabels": False}
        canvas.axes({**x, "domain": domain, "title": start}, {**y, **side}, panel)
        canvas.heading(f"<b>{check.arm}</b>", panel)
        canvas.rule("y", 0, panel)
        _start_panel(canvas, panel, check, moves[check.arm], figures)
    reading = "Starting levels were measured apart. A judge can hold at its favourite scores and give way between them."
    return Chart("by_start", "By starting point", reading, canvas.figure())


def _start_panel(canvas: Canvas, panel: int, check: Check, moves: Sequence[Move], figures: Figures) -> None:
    """Draws one arm's items by their starting point, and the mean of each band of starts."""
    shown = [move for move in _shown(moves) if move.start is not None]
    canvas.add(
        "scatter",
        panel,
        name="One item",
        x=[move.start for move in shown],
        y=[round(move.change, 6) for move in shown],
        mode="markers",
        marker=_dot(NEUTRAL),
        hovertext=[_hover(move, figures) for move in shown],
    )
    estimates = [band.estimate for band in check.by_start]
    hover = [
        f"from {band.name(figures)}, {count(band.estimate.n, 'task')}<br>{figures.estimate(band.estimate)}"
        for band in check.by_start
    ]
    starts = [move.start for move in moves if move.start is not None]
    places = [fmean(one for one in starts if band.low <= one <= band.high) for band in check.by_start]
    _means(canvas, panel, places, estimates, hover, "Mean of like starts")


def _means(
    canvas: Canvas, panel: int, x: Sequence[float], found: Sequence[Estimate], hover: Sequence[str], name: str | None
) -> None:
    means = [estimate.mean for estimate in found]
    canvas.add(
        "scatter",
        panel,
        name=name,
        x=list(x),
        y=means,
        mode="lines+markers",
        line={"color": JUDGE, "width": 1.5},
        marker={"color": JUDGE, "size": 9, "symbol": "diamond"},
        error_y=whiskers(found, means, tint(JUDGE, 0.6)),
        hovertext=list(hover),
    )


def _scatter(audit: Audit, dark: bool) -> Chart | None:
    if (scatter := audit.detail.scatter) is None:
        return None
    figures, canvas = _figures(audit), Canvas(300, dark=dark, simulated=audit.simulated)
    keys, xs, ys = zip(*nlargest(_MOST_DOTS, scatter.points, key=lambda point: seeded(point[0])), strict=True)
    least = figures.width / 50
    canvas.axes(
        {"title": scatter.x_label, "range": padded(xs, 0.1, least)},
        {"title": scatter.y_label, "range": padded(ys, 0.1, least)},
    )
    canvas.add("scatter", x=xs, y=ys, mode="markers", marker=_dot(JUDGE), hovertext=[inert(key, 40) for key in keys])
    return Chart(
        "scatter",
        scatter.title,
        "If the dots climb to the right, help earns marks.",
        canvas.figure(),
    )


def _sittings(audit: Audit, dark: bool) -> Chart | None:
    arms = [check.arm for check in audit.checks if check.rule != "describes" and check.estimate]
    if len(audit.sittings) < 2 or not arms:
        return None
    figures, margin = _figures(audit), _negligible(audit)
    labels = [
        f"run {one.number}<br>{when(one.opened)}"
        + ("<br><b>flagged</b>" if one.flagged else "" if one.finished else "<br>unfinished")
        for one in audit.sittings
    ]
    canvas = stack(len(arms), labels, dark=dark, simulated=audit.simulated)
    for panel, arm in enumerate(arms, 1):
        found = {place: one.arms[arm] for place, one in enumerate(audit.sittings) if arm in one.arms}
        canvas.heading(f"<b>{arm}</b>  {audit.unit}", panel)
        canvas.zone("y", -margin, margin, panel)
        canvas.rule("y", 0, panel)
        _means(canvas, panel, list(found), list(found.values()), list(map(figures.estimate, found.values())), None)
        set_range(
            canvas, panel, padded([-margin, margin, *(end for one in found.values() for end in (one.low, one.high))])
        )
    reading = "Each run asked the same questions afresh, so a change beyond the intervals is the judge's."
    return Chart("history", "Over the runs", reading, canvas.figure())
