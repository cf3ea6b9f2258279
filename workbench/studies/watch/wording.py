"""Words what a watch has found."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.errors import Notice, count, some
from workbench.messages import command
from workbench.phrases import Figures, day
from workbench.stats.betting import THRESHOLD
from workbench.stats.estimate import Estimate, movement, within
from workbench.studies.results import summary_lead
from workbench.studies.watch.results import Change, Watch
from workbench.trial import Sitting


class Measure(NamedTuple):
    """One way in which a judge can move, and how far it has."""

    kind: Change
    shift: Estimate
    tolerance: float
    wording: str
    """With places for the amount and the way."""
    ways: tuple[str, str]
    """Down, and up."""

    @property
    def moved(self) -> bool:
        return movement(self.shift, self.tolerance) == "moved"

    def size(self, figures: Figures) -> str:
        """Words the shift as what the judge does."""
        text = self.wording.format(figures.plain(abs(self.shift.mean)), self.ways[self.shift.mean > 0])
        inside = f", which is inside the tolerance of {self.tolerance:g}" if within(self.shift, self.tolerance) else ""
        return f"{text} (95% interval {figures.span(self.shift)}){inside}"


def measures(
    tolerances: tuple[float, float], scores: Estimate | None, duels: Estimate | None, seat: Estimate | None = None
) -> Iterator[Measure]:
    """Yields the shifts that were measured. `tolerances` are for scores, and for duel points."""
    if scores:
        yield Measure("level", scores, tolerances[0], "scores the same work {} points {}", ("lower", "higher"))
    if duels:
        yield Measure("lean", duels, tolerances[1], "leans {} duel points more to the {}", ("baseline", "candidate"))
    if seat:
        yield Measure(
            "seat", seat, tolerances[1], "favours the answer shown {1} by {0} duel points more", ("second", "first")
        )


def _measures(found: Watch) -> Iterator[Measure]:
    return measures(found.detail.tolerances, found.score_shift, found.gain_shift, found.detail.seat_shift)


def limits(figures: Figures, scores: Estimate | None, duels: Estimate | None) -> str:
    """Words the largest shifts that the intervals allow."""
    both = ((scores, "points in its scores"), (duels, "points in its duels"))
    return " or ".join(f"{figures.plain(max(-shift.low, shift.high))} {unit}" for shift, unit in both if shift)


def sentences(found: Watch) -> list[str]:
    """Says whether the judge has changed, how, since when and by how much, or else what the sittings rule out."""
    return _change(found) if found.changed else _quiet(found)


def summary(found: Watch) -> str:
    lead, text = summary_lead(found.simulated, found.state), " ".join(sentences(found))
    return f"{lead}{text[0].lower()}{text[1:]}" if lead else text


def _change(found: Watch) -> list[str]:
    figures, start = Figures(found.detail.width), found.detail.measured[0]
    who = "The judge" if found.threshold == THRESHOLD else f"The judge {found.judge}"
    about = "" if found.kind == "model" else "about "
    parts = [f"{who} has changed since {about}{day(start.opened)} (run {start.number})."]
    if found.kind == "spread" and (scatter := found.detail.scatter):
        usual = "" if scatter.before is None else f", where they used to differ by {figures.plain(scatter.before)}"
        what, unit = ("verdicts", "duel points") if scatter.duels else ("scores", "points")
        parts.append(f"Its {what} now lie {figures.plain(scatter.across)} {unit} from its earlier ones{usual}.")
    shown = [one for one in _measures(found) if one.kind == found.kind or one.moved]
    parts += [f"It now {one.size(figures)}." for one in sorted(shown, key=lambda one: one.kind != found.kind)]
    if new := next((one for one in found.detail.new_models if one.judge == found.judge), None):
        when = day(new.sitting.opened)
        parts.append(f"On {when} its replies named the model {new.model}, where they had named {some(new.earlier)}.")
    if not shown and (most := limits(figures, found.score_shift, found.gain_shift)):
        parts.append(f"The runs since then rule out an average shift of more than {most}.")
    return parts


def _quiet(found: Watch) -> list[str]:
    figures, reference, measured = Figures(found.detail.width), found.detail.reference, found.detail.measured
    if not measured:
        if reference.is_reset and found.sittings:
            return [f"The judge of {day(reference.opened)} is the new normal.", "The next watch is set against it."]
        return ["No later run has finished, so the judge has not been tested for a change."]
    start = f"{'the reset of ' * reference.is_reset}{day(reference.opened)}"
    parts = [f"No change in the judge was found in {count(found.sittings, 'run')} since {start}."]
    if most := limits(figures, found.score_shift, found.gain_shift):
        recent = "run rules" if len(measured) == 1 else f"{len(measured)} runs rule"
        parts.append(f"The last {recent} out a shift of more than {most}.")
    parts += [f"Lately it {one.size(figures)}, but that may still be chance." for one in _measures(found) if one.moved]
    if found.sees_strictness and found.score_shift is None:
        parts.append("Its first scores are now recorded, so the next watch can also see a change in strictness.")
    return parts


def _advice(found: Watch) -> str:
    reset = command("watch", found.name, "--reset", app="reset the watch on the Drift page")
    return (
        "Do not compare scores from before and after the change. To accept today's judge as the new normal: "
        + reset
        + "."
    )


def alarm_notice(found: Watch, lead: str = "") -> Notice:
    """Words a raised alarm in full, for a result that does not have the watch's summary."""
    return Notice("judge_changed", f"{lead}{' '.join(_change(found))} " + _advice(found))


def warnings_elsewhere(found: Watch) -> list[Notice]:
    """Returns the watch's warnings for the findings of its study."""
    return [alarm_notice(found) if one.code == "judge_changed" else one for one in found.warnings]


def warnings(found: Watch, waiting: Sequence[Sitting]) -> Iterator[Notice]:
    """Yields the watch's own warnings. `waiting` are the sittings that are unfinished."""
    if found.changed:
        yield Notice("judge_changed", _advice(found))
    for sitting in waiting:
        how = command("watch", found.name, app="the watch on the Drift page")
        message = f"Run {sitting.number} is unfinished, and does not count yet. Go on with " + how + "."
        yield Notice("sitting_unfinished", message)
    if not found.sees_strictness and not waiting and found.detail.measured:
        blind = "The watch has no valid scores, and duels cannot show a judge that is stricter on both sides."
        yield Notice("strictness_unseen", blind)
