"""Words what a watch has found."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.errors import Notice, count, some
from workbench.messages import command
from workbench.phrases import Figures, day
from workbench.stats.betting import THRESHOLD
from workbench.stats.estimate import Estimate, movement
from workbench.studies.watch.results import Change, Watch
from workbench.trial import Sitting


class _Measure(NamedTuple):
    """One way in which a judge can move."""

    kind: Change
    shift: Estimate
    tolerance: float
    wording: str
    """With places for the amount and the way."""
    ways: tuple[str, str]
    """Down, and up."""


def _measures(found: Watch) -> Iterator[_Measure]:
    scores, duels = found.detail.tolerances
    if shift := found.score_shift:
        yield _Measure("level", shift, scores, "scores the same work {} points {}", ("lower", "higher"))
    if shift := found.gain_shift:
        yield _Measure("lean", shift, duels, "leans {} duel points more to the {}", ("baseline", "candidate"))
    if shift := found.detail.seat_shift:
        yield _Measure("seat", shift, duels, "favours seat {1} by {0} duel points more", ("B", "A"))


def _size(measure: _Measure, figures: Figures) -> str:
    shift = measure.shift
    text = measure.wording.format(figures.plain(abs(shift.mean)), measure.ways[shift.mean > 0])
    small = movement(shift, measure.tolerance) == "stable"
    inside = f", which is inside the tolerance of {measure.tolerance:g}" if small else ""
    return f"{text} (95% interval of the shift {figures.span(shift)}){inside}"


def summary(found: Watch) -> str:
    """Says whether the judge has changed, how, since when and by how much, or else what the sittings rule out."""
    marks = [mark for mark, on in (("simulated", found.simulated), ("unfinished", found.state == "partial")) if on]
    lead = f"{' and '.join(marks).capitalize()}: " if marks else ""
    text = change(found) if found.changed else _quiet(found)
    return lead + text[0].lower() + text[1:] if lead else text


def change(found: Watch) -> str:
    """Describes the change of a judge whose alarm is raised."""
    figures, start = Figures(found.detail.width), found.detail.measured[0]
    who = "The judge" if found.threshold == THRESHOLD else f"The judge {found.judge}"
    about = "" if found.kind == "model" else "about "
    parts = [f"{who} has changed since {about}{day(start.opened)} (sitting {start.number})."]
    if new := next((one for one in found.detail.new_models if one.judge == found.judge), None):
        parts.append(f"Its replies have named the model {new.model}, where they named only {some(new.earlier)}.")
    if found.kind == "spread" and (scatter := found.detail.scatter):
        usual = "" if scatter.before is None else f", where they used to differ by {figures.plain(scatter.before)}"
        what, unit = ("verdicts", "duel points") if scatter.duels else ("scores", "points")
        parts.append(f"Its {what} now lie {figures.plain(scatter.across)} {unit} from its earlier ones{usual}.")
    measures = sorted(_measures(found), key=lambda one: one.kind != found.kind)
    shown = [one for one in measures if one.kind == found.kind or movement(one.shift, one.tolerance) == "moved"]
    parts += [f"It now {_size(one, figures)}." for one in shown]
    if not shown and (limits := _limits(found)):
        parts.append(f"The sittings since then rule out an average shift of more than {limits}.")
    return " ".join(parts)


def _limits(found: Watch) -> str:
    """Words the largest shifts that the intervals allow."""
    figures = Figures(found.detail.width)
    both = ((found.score_shift, "points in its scores"), (found.gain_shift, "points in its duels"))
    return " or ".join(f"{figures.plain(max(-shift.low, shift.high))} {unit}" for shift, unit in both if shift)


def _quiet(found: Watch) -> str:
    reference, measured = found.detail.reference, found.detail.measured
    if not measured:
        if reference.is_reset and found.sittings:
            return f"The judge of {day(reference.opened)} is the new normal. The next watch is set against it."
        return "No later sitting has finished, so the judge has not been tested for a change."
    parts = [f"No change in the judge was found in {count(found.sittings, 'sitting')} since {day(reference.opened)}."]
    if limits := _limits(found):
        recent = "sitting rules" if len(measured) == 1 else f"{len(measured)} sittings rule"
        parts.append(f"The last {recent} out a shift of more than {limits}.")
    for one in _measures(found):
        if movement(one.shift, one.tolerance) == "moved":
            parts.append(f"Lately it {_size(one, Figures(found.detail.width))}, but that may still be chance.")
    if found.sees_strictness and found.score_shift is None:
        parts.append("Its first scores are now recorded, so the next watch can also see a change in strictness.")
    return " ".join(parts)


def alarm_notice(found: Watch, subject: str = "") -> Notice:
    """Words a raised alarm as a warning, with what to do about it."""
    reset = command("watch", found.name, "--reset", app="reset the watch on the Drift page")
    advice = " Do not compare scores from before and after. To accept today's judge as the new normal: " + reset + "."
    return Notice("judge_changed", subject + change(found) + advice)


def warnings(found: Watch, waiting: Sequence[Sitting]) -> Iterator[Notice]:
    """Yields the watch's own warnings. `waiting` are the sittings that are unfinished."""
    if found.changed:
        yield alarm_notice(found)
    for sitting in waiting:
        how = command("watch", found.name, app="the watch on the Drift page")
        message = f"Sitting {sitting.number} is unfinished, and does not count yet. Go on with " + how + "."
        yield Notice("sitting_unfinished", message)
    if not found.sees_strictness and not waiting and found.detail.measured:
        blind = "The watch has no valid scores, and duels cannot show a judge that is stricter on both sides."
        yield Notice("strictness_unseen", blind)
