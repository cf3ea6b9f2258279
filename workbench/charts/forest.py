"""Gains with their intervals, row by row: the finding, its criteria and slices, and the judges of a jury."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.charts.canvas import Canvas, Chart, inert, padded, whiskers
from workbench.charts.palette import BASELINE, CANDIDATE, JUDGE, NEUTRAL
from workbench.charts.timeline import ASKED_AGAIN, SEATS_SWAPPED
from workbench.errors import count
from workbench.messages import setting
from workbench.phrases import Figures, coefficient, percent
from workbench.stats.estimate import Estimate
from workbench.studies.comparison.results import FEWEST_IN_A_SLICE, Comparison, Jury
from workbench.studies.ranking import Ranking

MOST_SLICES = 16


class ForestRow(NamedTuple):
    """One labelled gain in a forest plot."""

    label: str
    """Already escaped."""
    gain: Estimate | None
    main: bool = False
    opens: str | None = None
    """The category or criterion whose duels a click opens, or the comparison that it opens."""


def no_duels(found: Comparison) -> str:
    """Says why there are no duels to draw, and how to get some."""
    if not found.detail.protocol.judges:
        return "This comparison has scores only. Compare the campaigns with a judge to get duels."
    return "No duel has a result yet. Run the comparison to get them."


def gain_chart(found: Comparison, dark: bool = False) -> Chart:
    key, title = "gain", "The gain"
    if found.gain is None:
        return Chart(key, title, no_duels(found))
    rows = [ForestRow("<b>So far</b>" if found.state == "partial" else "<b>The result</b>", found.gain, main=True)]
    if found.human and found.human.corrected_gain and not found.detail.protocol.by_people:
        rows.append(ForestRow("Corrected by people", found.human.corrected_gain))
    if found.bounds:
        rows += [
            ForestRow("Missing tasks all lost", found.bounds.worst),
            ForestRow("Missing tasks all won", found.bounds.best),
        ]
    if found.length and found.length.equal_length_gain:
        rows.append(ForestRow("At equal length", found.length.equal_length_gain))
    canvas = _forest(found, rows, dark, least_height=250)
    rule = f"A {found.detail.protocol.confidence} interval that does not include zero shows a winner"
    reading = f"{rule}. A difference inside the grey zone is too small to matter."
    if found.any_excess:
        reading = f"{rule}. This average hides an excess of decisive losses."
    if found.state == "stopped_early" and len(rows) > 1:
        reading += " Only the first interval allows for the early stop."
    return Chart(key, title, reading, canvas.figure())


def criteria_chart(found: Comparison, dark: bool = False) -> Chart:
    key, title = "criteria", "By criterion"
    if found.gain is None:
        return Chart(key, title, no_duels(found))
    rows = [
        ForestRow(
            inert(one.name, 24) + (f" ({one.missing:,} missing)" if one.missing else ""), one.gain, opens=one.name
        )
        for one in found.criteria
    ]
    canvas = _forest(found, [ForestRow("<b>Overall verdict</b>", found.gain, main=True), *rows], dark)
    reading = "The judge gave the overall verdict separately, so it is not a sum."
    if len(rows) > 1:
        reading += f" Intervals are widened for {len(rows)} criteria. Only a coloured one shows a real difference."
    return Chart(key, title, reading, canvas.figure())


def slices_chart(found: Comparison, dark: bool = False) -> Chart:
    key, title = "slices", "By category"
    if found.gain is None:
        return Chart(key, title, no_duels(found))
    if not found.slices:
        return Chart(key, title, "Give the tasks two or more values of `category` to see where the gain comes from.")
    parts = [part for part in found.slices if not part.shows_nothing(FEWEST_IN_A_SLICE)]
    parts.sort(key=lambda part: (-part.gain.mean, part.category))
    every = count(len(found.slices), "category", "categories")
    if not parts:
        return Chart(key, title, f"The {every} are too small to say anything. Use fewer.")
    reading = f"Intervals are widened for {every}. Only a coloured one shows a real difference."
    if small := len(found.slices) - len(parts):
        reading += f" Left out: {small:,} with fewer than {FEWEST_IN_A_SLICE} tasks and no finding."
    if found.state == "stopped_early":
        reading += " They do not allow for the early stop."
    if len(parts) > MOST_SLICES:
        # Never by their means, which would pick the small and lucky ones.
        kept = sorted(parts, key=lambda p: (p.gain.low <= 0 <= p.gain.high, -p.tasks, p.category))[:MOST_SLICES]
        parts = [part for part in parts if part in kept]
        reading += f" Shown are {MOST_SLICES}: those that differ from zero, then the largest."
    rows = [ForestRow(f"{inert(p.category, 24)} ({p.tasks:,})", p.gain, opens=p.category) for p in parts]
    canvas = _forest(
        found, [ForestRow(f"<b>All tasks ({found.tasks.judged:,})</b>", found.gain, main=True), *rows], dark
    )
    return Chart(key, title, reading, canvas.figure())


def jury_chart(found: Comparison, dark: bool = False) -> Chart:
    key, title, jury = "jury", "The jury", found.jury
    if jury is None:
        second = "A second " + setting("judge", app="judge")
        return Chart(key, title, "There is one judge. " + second + " would show whether the verdict depends on it.")
    if not any(juror.gain for juror in jury.judges):
        return Chart(key, title, no_duels(found))
    rows = [
        *(ForestRow(inert(j.label, 28), j.gain) for j in jury.judges),
        ForestRow("<b>Together</b>", found.gain, main=True),
    ]
    canvas = _forest(found, rows, dark, least_height=150 + 36 * len(rows), right=0.62)
    _jury_agreement(canvas, jury)
    reading = "Judges that agree less with each other than with themselves differ in taste, and not just by noise."
    return Chart(key, title, reading, canvas.figure())


def _jury_agreement(canvas: Canvas, jury: Jury) -> None:
    """Draws each judge's agreement with itself, and that between them, beside their gains."""
    judges = [juror.judge for juror in jury.judges]
    raw = any(judge.lopsided for judge in judges)  # one axis cannot hold both measures
    measure, write = ("same winner", percent) if raw else ("alpha", coefficient)
    repeats = [judge.repeat_agreement if raw else judge.repeat_alpha for judge in judges]
    orders = [judge.order_agreement if raw else judge.order_alpha for judge in judges]
    between = jury.agreement if raw else jury.alpha
    marks = (
        ("With itself, asked again", ASKED_AGAIN, list(enumerate(repeats))),
        ("With itself, order swapped", SEATS_SWAPPED, list(enumerate(orders))),
        ("With each other", {"symbol": "diamond", "size": 11, "color": JUDGE}, [(len(judges), between)]),
    )
    lowest = 0.0
    for name, marker, values in marks:
        if known := [(place, value) for place, value in values if value is not None]:
            lowest = min(lowest, *(value for _, value in known))
            canvas.add(
                "scatter",
                2,
                name=name,
                x=[value for _, value in known],
                y=[place for place, _ in known],
                mode="markers",
                marker=marker,
                hovertext=[f"{name}: {measure} {write(value)}" for _, value in known],
            )
    x = {"domain": [0.68, 1], "range": [lowest - 0.06, 1.06], "title": f"Agreement ({measure})", "nticks": 5}
    canvas.axes(x, {**canvas.layout["yaxis"], "anchor": "x2", "showticklabels": False, "showgrid": True}, 2)


def _forest(
    found: Comparison | Ranking, rows: Sequence[ForestRow], dark: bool, least_height: int = 220, right: float = 1
) -> Canvas:
    """Draws each row's gain and interval over the zone of negligible gains."""
    protocol = found.detail.protocol
    figures = Figures(protocol.width)
    canvas = Canvas(max(least_height, 90 + 36 * len(rows)), dark=dark, simulated=found.simulated)
    ends = [end for row in rows if row.gain for end in (row.gain.low, row.gain.mean, row.gain.high)]
    favoured = "the candidate" if isinstance(found, Ranking) else inert(found.candidate, 20)
    ways = f"Gain in points: above 0 favours {favoured}"
    x = {"range": padded([*ends, -protocol.negligible, protocol.negligible]), "title": ways, "domain": [0, right]}
    canvas.rows(x, [row.label for row in rows], protocol.negligible, tickfont={"size": 13})
    for place, row in enumerate(rows):
        if row.gain is None:
            continue
        colour = CANDIDATE if row.gain.low > 0 else BASELINE if row.gain.high < 0 else NEUTRAL
        canvas.add(
            "scatter",
            x=[row.gain.mean],
            y=[place],
            mode="markers+text",
            text=[figures.signed(row.gain.mean)],
            textposition="top center",
            textfont={"size": 12},
            marker={"color": colour, "size": 14 if row.main else 11, "symbol": "diamond" if row.main else "circle"},
            error_x=whiskers([row.gain], [row.gain.mean], colour),
            hovertext=[f"{row.label}<br>gain {figures.estimate(row.gain)}"],
            customdata=None if row.opens is None else [[row.opens]],
        )
    return canvas


def ranking_chart(found: Ranking, dark: bool = False) -> Chart:
    key, title = "ranking", f"Gains over {found.baseline}"
    if not any(one.gain for one in found.candidates):
        return Chart(key, title, "No duel has a result yet. Run the ranking to get them.")
    rows = [
        ForestRow(f"<b>{name}</b>" if one.could_be_best else name, one.gain, one.could_be_best, one.comparison)
        for one in found.candidates
        for name in [inert(one.name, 28)]
    ]
    reading = (
        "A diamond could be best. A candidate whose interval does not include zero differs from the baseline. Two "
        "can overlap and still be told apart, since they are compared task by task."
    )
    return Chart(key, title, reading, _forest(found, rows, dark).figure())
