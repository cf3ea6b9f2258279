"""From the sealed score, through the judge and the system, to the observed score."""

from workbench.charts.canvas import Canvas, Chart, Spec, inert, padded, whiskers
from workbench.charts.palette import BASELINE, CANDIDATE, JUDGE, NEUTRAL, tint
from workbench.charts.timeline import hatched
from workbench.messages import command
from workbench.phrases import Figures
from workbench.stats.estimate import Estimate, Span
from workbench.studies.comparison.results import Comparison, score_after

_WIDTH = 0.56


def waterfall_chart(found: Comparison, dark: bool = False) -> Chart:
    key, title, drift = "waterfall", "Who moved the average", found.drift
    if drift is None or drift.before is None or drift.observed is None or drift.judge is None:
        return Chart(key, title, _what_is_missing(found))
    figures = Figures(found.detail.protocol.width)
    before, after = drift.before, drift.before + drift.observed.mean
    canvas = Canvas(340, dark=dark, simulated=found.simulated)
    _level(canvas, 0, before, BASELINE, figures)
    _level(canvas, 3, after, NEUTRAL, figures)
    ends = [before, after, before + drift.judge.low, before + drift.judge.high]
    if isinstance(drift.judge, Span):
        _range(canvas, before, drift.judge, figures)
        canvas.rule("y", before, dash="dot")
        apart = f"<b>{figures.signed(drift.system.mean)} duel points</b><br>another unit:<br>not on this axis"
        canvas.note(apart, 2, 0.5, "x", "y domain", bgcolor=canvas.paper, bordercolor=CANDIDATE, borderpad=5)
        parts = [figures.span(drift.judge), "in duel points"]
        reading = (
            "Duel points cannot be subtracted from scores, so the judge's part is a hatched range with no best "
            "estimate. Re-scoring the baseline gives it a figure."
        )
    else:
        between = before + drift.judge.mean
        _step(canvas, 1, before, drift.judge, JUDGE, figures)
        _step(canvas, 2, between, drift.system, CANDIDATE, figures)
        for place, level in enumerate((before, between, after)):
            line = {"color": NEUTRAL, "width": 1, "dash": "dot"}
            canvas.add(
                "scatter", x=[place + _WIDTH / 2, place + 1 - _WIDTH / 2], y=[level] * 2, mode="lines", line=line
            )
        ends += [between + drift.system.low, between + drift.system.high]
        parts = [f"<b>{figures.signed(part.mean)}</b>" for part in (drift.judge, drift.system)]
        reading = "The judge's part and the system's add up to the change in the average. Whiskers are 95% intervals."
        if found.gain:
            reading += " The system's part is in scores here, so it need not equal the gain in the duels."
    labels = [
        f"{inert(found.baseline, 16)}<br>sealed score",
        f"Judge<br>{parts[0]}",
        f"System<br>{parts[1]}",
        f"{inert(found.candidate, 16)}<br>raw average",
    ]
    x = {"range": [-0.5, 3.5], "tickvals": [0, 1, 2, 3], "ticktext": labels, "tickangle": 0, "showgrid": False}
    canvas.axes(
        {**x, "title": "The two averages alone are not comparable", "tickfont": {"size": 13}},
        {"range": padded(ends, 0.14, figures.width / 200), "title": "Score"},
    )
    return Chart(key, title, reading, canvas.figure())


def _what_is_missing(found: Comparison) -> str:
    if found.score.baseline is None:
        return (
            "The baseline has no earlier scores, so there is no change in the average to explain. Give the campaigns "
            "scores, or make them with "
            + command("score", "--save-as", "NAME", app="the command `workbench score`")
            + "."
        )
    if found.score.candidate is None and not found.detail.protocol.rescore:
        return "The candidate has no scores. Re-scoring both campaigns would show the judge's part."
    return "Splitting the change needs verdicts on tasks that both campaigns have scores for. There are none yet."


def _level(canvas: Canvas, place: int, score: float, colour: str, figures: Figures) -> None:
    """Draws a score as a line. A bar would mislead, since the axis does not start at zero."""
    x = [place - _WIDTH / 2, place + _WIDTH / 2]
    canvas.add("scatter", x=x, y=[score, score], mode="lines", line={"color": colour, "width": 6})
    canvas.note(f"<b>{figures.plain(score)}</b>", place, score, "x", "y", yshift=15, font={"size": 15})


def _step(canvas: Canvas, place: int, start: float, part: Estimate, colour: str, figures: Figures) -> None:
    end = score_after(start, part)
    bar: Spec = {"x": [place], "y": [part.mean], "base": [start], "width": _WIDTH}
    canvas.add("bar", **bar, marker={"color": tint(colour, 0.85)}, hovertext=[figures.estimate(part)])
    interval = whiskers([end], [end.mean], canvas.ink)
    canvas.add("scatter", x=[place], y=[end.mean], mode="markers", marker={"size": 1}, error_y=interval)


def _range(canvas: Canvas, start: float, part: Span, figures: Figures) -> None:
    bar: Spec = {"x": [1], "y": [part.high - part.low], "base": [start + part.low], "width": _WIDTH}
    nearest = start + min(max(0, part.low), part.high)
    canvas.add("scatter", x=[1, 1], y=[start, nearest], mode="lines", line={"color": JUDGE, "width": 2})
    canvas.add("bar", **bar, marker=hatched(), hovertext=[f"Somewhere from {figures.span(part)}"])
