"""The evidence that early stopping watches, task by task."""

from math import ceil, log10

from workbench.charts.canvas import Canvas, Chart, inert
from workbench.charts.palette import BASELINE, CANDIDATE
from workbench.messages import setting
from workbench.stats.sequential import THRESHOLD
from workbench.studies.comparison.results import Comparison

_MOST_POINTS = 400
_FLOOR = 0.05
"""Evidence can sink without end, and how far says nothing."""


def evidence_chart(found: Comparison, dark: bool = False) -> Chart:
    key, title = "evidence", "Evidence for stopping early"
    if not found.detail.protocol.stop_early:
        switch = setting("stop_early", True, app="early stopping")
        return Chart(key, title, "Every task is judged. With " + switch + " a run ends once the evidence suffices.")
    if not found.detail.evidence:
        return Chart(key, title, "No task is in yet. The evidence grows as the run goes on.")
    path = [(1.0, 1.0), *found.detail.evidence]
    last, stride = len(path) - 1, ceil(len(path) / _MOST_POINTS)
    shown = [*range(0, last, stride), last]
    canvas = Canvas(320, dark=dark, simulated=found.simulated)
    for side, (name, colour) in enumerate(((found.candidate, CANDIDATE), (found.baseline, BASELINE))):
        canvas.add(
            "scatter",
            name=f"For {inert(name, 30)}",
            x=shown,
            y=[float(f"{max(path[i][side], _FLOOR / 10):.4g}") for i in shown],
            mode="lines",
            line={"color": colour, "width": 2.5, "dash": "dash" if side else "solid"},
            hovertext=[f"After {i:,}: {path[i][side]:.3g}" for i in shown],
        )
    canvas.rule("y", THRESHOLD, dash="dot", colour=canvas.ink)
    canvas.note(f"Stops at {THRESHOLD}", 0, log10(THRESHOLD), "x domain", "y", xanchor="left", yanchor="bottom")
    clustered = any(duel.item.cluster != duel.item.task_id for duel in found.detail.duels)
    canvas.axes(
        {"title": f"{'Clusters' if clustered else 'Tasks'} judged, in the seeded order", "rangemode": "tozero"},
        {"title": "Evidence", "type": "log", "range": [log10(_FLOOR), log10(THRESHOLD * 3)], "dtick": 1},
    )
    reading = f"The run stops when either line reaches {THRESHOLD}, which chance alone does at most once in 100 runs."
    if stride > 1:
        reading += f" One point in {stride:,} is drawn."
    return Chart(key, title, reading, canvas.figure())
