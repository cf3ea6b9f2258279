"""Charts of counts: duels by their margin, and scores by their value."""

from collections import Counter
from collections.abc import Sequence
from math import floor, remainder

from workbench.charts.canvas import Canvas, Chart, inert
from workbench.charts.forest import no_duels
from workbench.charts.palette import BASELINE, CANDIDATE, JUDGE, NEUTRAL, tint
from workbench.errors import count
from workbench.messages import in_app, setting
from workbench.phrases import percent
from workbench.studies.comparison.results import MARGIN_KEYS, Comparison
from workbench.studies.scoring import Scoring
from workbench.trial import SIDES

_SIZES = ("Tie", "Slight", "Clear", "Decisive")
_OPACITIES = (0.6, 0.6, 0.8, 1.0)
_MANY = 200
"""With this many scores, finer bins are worth having."""

Series = tuple[str, str, Sequence[float]]
"""A name, a colour and scores."""


def margins_chart(found: Comparison, dark: bool = False) -> Chart:
    key, title, duels = "margins", "Duels by margin", found.duels
    if duels is None:
        return Chart(key, title, no_duels(found))
    canvas = Canvas(250, dark=dark, simulated=found.simulated)
    for steps, margin in MARGIN_KEYS.items():
        tasks, size = duels.margins[margin], abs(steps)
        winner, colour = (found.candidate, CANDIDATE) if steps > 0 else (found.baseline, BASELINE)
        what = f"{_SIZES[size]} for {inert(winner)}" if steps else "Tied"
        canvas.add(
            "bar",
            orientation="h",
            x=[-tasks if steps < 0 else tasks],
            y=[size],
            base=[0 if steps else -tasks / 2],
            width=0.72,
            marker={"color": tint(colour if steps else NEUTRAL, _OPACITIES[size])},
            hovertext=[f"{what}: {count(tasks, 'task')} ({percent(tasks / found.tasks.judged)})"],
            customdata=[[margin]],
        )
        place, anchor = (-tasks, "right") if steps < 0 else (tasks if steps else tasks / 2, "left")
        font = {"size": 13, "color": canvas.ink if tasks else canvas.muted}
        canvas.note(f" {tasks:,} ", place, size, "x", "y", xanchor=anchor, font=font)
    reach = 1.25 * max(tasks / 2 if margin == "tie" else tasks for margin, tasks in duels.margins.items())
    sides = [
        f"{inert(name, 18)} won <b>{won:,}</b>"
        for name, won in ((found.baseline, duels.losses), (found.candidate, duels.wins))
    ]
    plain = {"showgrid": False, "tickfont": {"size": 13}}
    canvas.axes(
        {**plain, "range": [-reach, reach], "tickvals": [-reach / 2, reach / 2], "ticktext": sides, "tickangle": 0},
        {**plain, "range": [-0.5, 3.5], "tickvals": [0, 1, 2, 3], "ticktext": list(_SIZES)},
    )
    canvas.rule("x", 0)
    return Chart(key, title, "Each task counts once, at the margin nearest to its gain.", canvas.figure())


def histogram_chart(found: Comparison | Scoring, dark: bool = False) -> Chart:
    key, title = "histogram", "How the scores are spread"
    series, axis = _series(found)
    series = [one for one in series if one[2]]
    if not series:
        switch = in_app(" (" + setting("rescore", True) + ")", "")
        how = "Run the scoring" if isinstance(found, Scoring) else "Re-score both campaigns" + switch
        return Chart(key, title, "There are no scores. " + how + " to see how the judge uses the range.")
    canvas = Canvas(340, dark=dark, simulated=found.simulated)
    low, high = found.range
    step = _bin_width([score for _, _, scores in series for score in scores], high - low)
    tallest = 0
    for number, (name, colour, scores) in enumerate(series):
        bins = sorted(Counter(round(low + floor((s - low) / step + 0.5) * step, 9) for s in scores).items())
        tallest = max(tallest, *(times for _, times in bins))
        width = 0.88 * step / len(series)
        canvas.add(
            "bar",
            name=inert(name, 30),
            x=[centre for centre, _ in bins],
            y=[times for _, times in bins],
            width=width,
            offset=width * (number - len(series) / 2),
            marker={"color": colour},
            hovertext=[f"{inert(name)}: {count(times, 'score')} at or near {centre:g}" for centre, times in bins],
        )
    habits = found.judge if isinstance(found, Scoring) else found.rescoring
    attractors = sorted(habits.attractors if habits else (), key=lambda attractor: attractor.value)
    for number, attractor in enumerate(attractors):
        canvas.rule("x", attractor.value, dash="dot", colour=JUDGE)
        text = f"<b>{attractor.value:g}</b> takes {percent(attractor.share)}"
        side = "right" if attractor.value > (low + high) / 2 else "left"
        canvas.note(
            text,
            attractor.value,
            1,
            "x",
            "y domain",
            xanchor=side,
            yanchor="top",
            yshift=-17 * number,
            bgcolor=canvas.paper,
        )
    canvas.axes(
        {"title": axis, "range": [low - step, high + step], "showgrid": False},
        {"title": "Submissions", "range": [0, tallest * (1.05 + 0.1 * len(attractors))]},
    )
    reading = "Scores that crowd into a few values leave little room to show a change."
    if attractors:
        reading = "Dotted lines mark the few values that take most of this judge's scores."
    return Chart(key, title, reading, canvas.figure())


def _series(found: Comparison | Scoring) -> tuple[list[Series], str]:
    """Picks the best scores that there are to draw, and returns them with the axis title."""
    if isinstance(found, Scoring):
        return [(found.campaign, CANDIDATE, [one.score for one in found.scores if one.score is not None])], "Score"
    today, items = found.detail.today, [duel.item for duel in found.detail.duels]
    if any(today.values()):
        scores, axis = [[one.value for one in today[side].values()] for side in SIDES], "Score from today's judge"
    elif items:
        own = ([getattr(item, f"{side}_score") for item in items] for side in SIDES)
        scores, axis = (
            [[s for s in side if s is not None] for side in own],
            "Each campaign's own score (not comparable)",
        )
    else:
        pairs = found.detail.rescored
        then: Series = (f"{found.baseline}, sealed", BASELINE, [pair.then for pair in pairs])
        return [then, (f"{found.baseline}, scored again", JUDGE, [pair.now for pair in pairs])], "Score"
    return [(found.baseline, BASELINE, scores[0]), (found.candidate, CANDIDATE, scores[1])], axis


def _bin_width(scores: Sequence[float], width: float) -> float:
    """Chooses the width of the bins.

    Round scores get a round width, or some bins would hold more possible values than others.
    """
    step = width / (50 if len(scores) >= _MANY and width > 20 else 20)
    values = set(scores)
    for grain in (1, 0.5, 0.25, 0.1, 0.05):
        if grain <= width / 4 and all(abs(remainder(value, grain)) < 1e-9 for value in values):
            return grain * max(1, round(step / grain))
    return step
