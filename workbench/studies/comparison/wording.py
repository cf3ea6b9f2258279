"""Words a comparison's answer, and how far its judge can be trusted."""

from workbench.errors import count
from workbench.phrases import Figures
from workbench.stats.estimate import Estimate, within
from workbench.studies.comparison.results import Comparison


def summary(found: Comparison) -> str:
    """Words the answer in one sentence, with any reason to doubt it."""
    if found.gain is None:
        text = found.drift.summary if found.drift else _nothing_yet(found)
        return f"Simulated: {text}" if found.simulated and found.drift else text
    marks = [mark for mark, on in (("simulated", found.simulated), ("unfinished", found.state == "partial")) if on]
    lead = f"{' and '.join(marks).capitalize()}: " if marks else ""
    doubt = ""
    if found.judge.picks_seat:
        doubt = ", but the judge mostly picks a seat and should not be trusted"
    elif found.fragile:
        rest = (
            f"{count(found.tasks.missing, 'task')} still to judge"
            if found.state == "partial"
            else count(found.tasks.missing, "missing task")
        )
        doubt = f", but {rest} could change that"
    return f"{lead}{_answer(found, found.gain)}{doubt}."


def _nothing_yet(found: Comparison) -> str:
    if found.state == "sealed":
        return f"{found.candidate} against {found.baseline} is sealed, and has no verdicts yet."
    if found.tasks.unseen == found.tasks.paired:
        return "There is no result: in every task both sides failed, or all that differs is hidden from the judge."
    return f"There is no result: no task of {found.candidate} against {found.baseline} has the verdicts that it needs."


def _answer(found: Comparison, gain: Estimate) -> str:
    protocol = found.detail.protocol
    figures = Figures(protocol.width)
    span = f"95% interval {figures.span(gain)}"
    if found.verdict in ("candidate_better", "baseline_better"):
        way = "better" if found.verdict == "candidate_better" else "worse"
        small = "less than matters: " if within(gain, protocol.negligible) else ""
        amount = figures.plain(abs(gain.mean))
        return f"{found.candidate} is {way} than {found.baseline} by {small}{amount} points ({span})"
    figure = f"gain {figures.signed(gain.mean)}, {span}"
    if found.verdict == "equivalent":
        return f"{found.candidate} and {found.baseline} are equivalent ({figure})"
    ahead, behind = (found.candidate, found.baseline) if gain.mean > 0 else (found.baseline, found.candidate)
    lean = f"leans to {ahead} over {behind}" if gain.mean else f"leans to neither {ahead} nor {behind}"
    return f"The result is inconclusive, and {lean} ({figure})"
