"""Sums up whether a judge has moved since a study's first sitting, with or without a watch."""

from workbench.phrases import Figures, day
from workbench.protocol import Protocol
from workbench.stats.estimate import Estimate
from workbench.studies.shifts import NEGLIGIBLE_SHARE
from workbench.studies.watch.results import Latest, Watch
from workbench.studies.watch.wording import limits, measures, sentences


def latest_of_watch(found: Watch) -> Latest:
    first, *rest = sentences(found)
    tested = found.detail.measured
    opened = (tested or [found.detail.reference])[-1].opened
    return Latest("changed" if found.changed else "quiet" if tested else "untested", opened, first, " ".join(rest))


def latest_of_sitting(
    protocol: Protocol, opened: str, scores: Estimate | None, duels: Estimate | None, decline: str | None
) -> Latest:
    """Describes one plain sitting by its shifts. `decline` says how the judge has become unsteady, if it has."""
    figures = Figures(protocol.width)
    moved = [
        one for one in measures((NEGLIGIBLE_SHARE * protocol.width, protocol.negligible), scores, duels) if one.moved
    ]
    parts = [f"It {one.size(figures)}." for one in moved] + ([decline] if decline else [])
    if parts:
        parts.append("One run in twenty moves by chance, which a watch allows for.")
        return Latest(
            "changed", opened, f"The judge had moved when it was asked again on {day(opened)}.", " ".join(parts)
        )
    if scores is None and duels is None:
        return Latest("untested", opened, f"The run of {day(opened)} has no answers to compare.", "")
    parts = [f"That run rules out a shift of more than {limits(figures, scores, duels)}."]
    if scores is None:
        parts.append(
            "It cannot show whether the judge has become stricter, since that affects both sides of a duel alike."
        )
    what = "the judge's duel verdicts" if scores is None else "the judge"
    return Latest(
        "quiet", opened, f"No change in {what} was found when it was asked again on {day(opened)}.", " ".join(parts)
    )
