"""Each task then against now, beside one draw against the next."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt
from typing import NamedTuple

from workbench.charts.canvas import Canvas, Chart, padded, ref
from workbench.charts.palette import JUDGE, NEUTRAL, tint
from workbench.errors import count
from workbench.messages import setting
from workbench.phrases import Figures
from workbench.studies.comparison.results import Comparison
from workbench.studies.scoring import Scoring
from workbench.studies.tally import points

Pairs = Sequence[tuple[float, float]]

_MOST_DOTS = 400
_CELLS = 30
_SIZES = "A larger dot stands for more tasks."
_CHANGED = "If the left dots lie further from the diagonal than the right ones, the judge changed."
_POOLED = " Nearby values are pooled."


class Cloud(NamedTuple):
    """The points of one scatter panel, with its heading and axis titles."""

    heading: str
    x: str
    y: str
    pairs: Pairs
    colour: str = JUDGE


def then_now_chart(found: Comparison, dark: bool = False) -> Chart:
    """Draws each task then against now: in scores where the baseline was scored again, or else in duels."""
    detail = found.detail
    if not detail.rescored:
        return duels_again_chart(found, dark)
    pairs = [(pair.then, pair.now) for pair in detail.rescored]
    clouds = [Cloud("The baseline, scored again", "Sealed score", "Later score", pairs)]
    remedy = setting("rescore", True, app="Scoring both campaigns again") + " would set repeat noise beside them."
    reading: str = "Dots below the diagonal were scored lower the second time. " + remedy
    if again := _first_two(one.draws for side in detail.today.values() for one in side.values()):
        clouds, reading = [*clouds, _draws_cloud(again)], _CHANGED
    return _chart("then_now", "Then against now, in scores", reading, clouds, None, found, dark)


def duels_again_chart(found: Comparison, dark: bool = False) -> Chart:
    """Draws the latest sitting against the first or, with only one, the two orders against each other."""
    key, most = "duels_again", found.detail.protocol.max_points
    title, reading = "Then against now, in duels", _CHANGED
    if later := _latest_sitting(found):
        left, again = later, _first_two(one.draws for one in found.detail.gains[0].values())
    else:
        swapped, again = _orders(found)
        left = Cloud("Order swapped", "Points, baseline in position A", "Points, candidate in position A", swapped)
        title = "Does the order matter?"
        reading = "If the left dots lie further from the diagonal than the right ones, the order sways the judge."
    if not left.pairs and not again:
        return Chart(key, title, "Nothing was judged twice. A new run, or re-scoring, would show what changes.")
    if not left.pairs or not again:
        reading = "Dots on the diagonal got the same answer both times."
    return _chart(key, title, reading, [left, _draws_cloud(again)], (-most, most), found, dark)


def _draws_cloud(pairs: Pairs) -> Cloud:
    return Cloud("Asked twice", "First answer", "Second answer", pairs, NEUTRAL)


def _chart(
    key: str,
    title: str,
    reading: str,
    clouds: Sequence[Cloud],
    ends: tuple[float, float] | None,
    found: Comparison,
    dark: bool,
) -> Chart:
    canvas = Canvas(370, dark=dark, simulated=found.simulated)
    pooled = _clouds(canvas, clouds, ends, Figures(found.detail.protocol.width))
    return Chart(key, title, reading + f" {_SIZES}{pooled}", canvas.figure())


def retest_chart(found: Scoring, dark: bool = False) -> Chart:
    key, title = "retest", "The same question, asked twice"
    pairs = _first_two(scored.draws for scored in found.scores)
    if not pairs:
        either = setting("repeats", app="Repeats") + " or " + setting("draws", app="more draws")
        return Chart(key, title, "Nothing was scored twice. " + either + " would measure the judge's noise.")
    canvas = Canvas(340, dark=dark, simulated=found.simulated)
    cloud = Cloud("", "First score", "Second score", pairs)
    pooled = _clouds(canvas, [cloud], None, Figures(found.range[1] - found.range[0]))
    reading = f"The same work scored twice: distance from the diagonal is the judge's noise. {_SIZES}{pooled}"
    return Chart(key, title, reading, canvas.figure())


def change_chart(found: Comparison, dark: bool = False) -> Chart:
    """Draws each change in score against the mean of the two scores.

    Against the old score alone, noise would look like a judge that pulls scores to the middle.
    """
    key, title = "change", "Where the scores changed"
    pairs = [((pair.then + pair.now) / 2, pair.now - pair.then) for pair in found.detail.rescored]
    if not pairs:
        return Chart(key, title, "Re-scoring the baseline would show whether the judge changed on good or poor work.")
    figures, canvas = Figures(found.detail.protocol.width), Canvas(340, dark=dark, simulated=found.simulated)
    least = figures.width / 100
    canvas.axes(
        {"title": "Mean of the sealed and the later score", "range": padded((x for x, _ in pairs), least=least)},
        {"title": "Later minus sealed", "range": padded([0, *(y for _, y in pairs)], least=least)},
    )
    canvas.rule("y", 0)
    pooled = _dots(canvas, 1, Cloud("", "Mean", "Change", pairs), figures)
    reading = "The baseline's own work, scored twice. The judge became stricter on the dots below the line."
    return Chart(key, title, reading + (_POOLED if pooled else ""), canvas.figure())


def _first_two(draws: Iterable[Sequence[float]]) -> Pairs:
    return [(own[0], own[1]) for own in draws if len(own) > 1]


def _latest_sitting(found: Comparison) -> Cloud | None:
    """Pairs the latest sitting's first draws with the first sitting's. Means of several would hide a change."""
    first = found.detail.gains[0]
    for sitting, later in list(zip(found.sittings, found.detail.gains, strict=True))[:0:-1]:
        both = ((first[key].draws, now.draws) for key, now in later.items() if key in first)
        if pairs := [(then[0], now[0]) for then, now in both if then and now]:
            return Cloud("One run against another", "Gain in run 1", f"Gain in run {sitting.number}", pairs)
    return None


def _orders(found: Comparison) -> tuple[Pairs, Pairs]:
    """Pairs single verdicts in points: across the two orders, and across the first two draws of one order."""
    swapped, again = [], []
    for duel in found.detail.duels:
        own = {(draw.judge, draw.first, draw.number): points(draw.steps, found.scale) for draw in duel.draws}
        for (judge, first, number), value in own.items():
            if first == "baseline" and number == 1 and (judge, "candidate", 1) in own:
                swapped.append((value, own[judge, "candidate", 1]))
            if first is not None and number == 1 and (judge, first, 2) in own:
                again.append((value, own[judge, first, 2]))
    return swapped, again


def _clouds(canvas: Canvas, clouds: Sequence[Cloud], ends: tuple[float, float] | None, figures: Figures) -> str:
    """Draws the clouds side by side on equal axes, and returns what the reading must add."""
    values = ends or {value for cloud in clouds for pair in cloud.pairs for value in pair}
    span, pooled = padded(values, 0.1, figures.width / 100), False
    for panel, cloud in enumerate(clouds, 1):
        domain = [0, 1] if len(clouds) == 1 else [[0, 0.44], [0.56, 1]][panel - 1]
        axis = {"range": span, "nticks": 6, "showgrid": bool(cloud.pairs)}
        canvas.axes({**axis, "title": cloud.x, "domain": domain}, {**axis, "title": cloud.y}, panel)
        canvas.heading(f"<b>{cloud.heading}</b>", panel)
        if cloud.pairs:
            canvas.add("scatter", panel, x=span, y=span, mode="lines", line={"color": NEUTRAL, "width": 1})
            pooled |= _dots(canvas, panel, cloud, figures)
        else:
            canvas.add("scatter", panel, x=[], y=[])
            canvas.layout[ref("xaxis", panel)]["showline"] = True
            canvas.placeholder("Not measured:<br>nothing was asked this way", panel)
    return _POOLED if pooled else ""


def _dots(canvas: Canvas, panel: int, cloud: Cloud, figures: Figures) -> bool:
    """Draws one dot for each place, larger for more points. Tells whether nearby places had to be pooled."""
    places = Counter(cloud.pairs)
    if pooled := len(places) > _MOST_DOTS:
        cell = max(max(values) - min(values) for values in zip(*places, strict=True)) / _CELLS
        places = Counter((round(x / cell) * cell, round(y / cell) * cell) for x, y in cloud.pairs)
    dots, most = sorted(places.items()), max(places.values())
    largest = min(12 if pooled else 30, 8 * sqrt(most))
    canvas.add(
        "scatter",
        panel,
        x=[round(x, 6) for (x, _), _ in dots],
        y=[round(y, 6) for (_, y), _ in dots],
        mode="markers",
        marker={
            "size": [round(max(3, largest * sqrt(times / most)), 1) for _, times in dots],
            "color": tint(cloud.colour, 0.55),
            "line": {"color": cloud.colour, "width": 1},
        },
        hovertext=[f"{figures.plain(x)}, {figures.plain(y)}: {count(times, 'time')}" for (x, y), times in dots],
    )
    return pooled
