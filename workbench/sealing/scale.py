"""Settles the range of scores, the points for each margin, and the anchor."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.campaign import Campaign
from workbench.errors import Notice, WorkbenchError
from workbench.messages import in_app, setting
from workbench.protocol import Anchor, Judge, Protocol, Sealed
from workbench.sealing.chains import chain_anchor, named_anchor
from workbench.settings import Settings
from workbench.store import Store
from workbench.studies.tally import Scale

Range = tuple[float, float]

_USUAL_RANGES: tuple[Range, ...] = ((0.0, 1.0), (0.0, 10.0), (0.0, 100.0))
_USUAL_PERCENTS = (0, 2, 5, 10)
_WITH_RANGE = in_app("with " + setting("range", "LOW,HIGH") + ".", "under Scale and anchor.")
_OTHER_UNITS = 5
_WELL_SHORT = 0.7
"""Scores that reach no further into a guessed range may be on a shorter one, such as 1 to 5 or 1 to 7."""


class Calibration(NamedTuple):
    range: Range
    scale: Scale
    anchor: Anchor | None
    notices: list[Notice]
    continued: Protocol | None = None
    """The comparison whose chain this one continues."""


def score_range(given: Range | None, campaigns: Sequence[Campaign]) -> Range:
    """Returns the given range, or else the scorer's or the smallest usual one, and refuses a score outside it."""
    scored = [
        (submission.score, campaign.name, submission.task_id)
        for campaign in campaigns
        for submission in campaign.submissions.values()
        if submission.score is not None
    ]
    given = given or next(((c.scorer.low, c.scorer.high) for c in campaigns if c.scorer), None)
    if not scored:
        return given or _USUAL_RANGES[-1]
    least, most = min(scored), max(scored)
    for low, high in (given,) if given else _USUAL_RANGES:
        if low <= least[0] and most[0] <= high:
            return low, high
    score, name, task_id = least if least[0] < low else most
    raise WorkbenchError(
        "score_out_of_range",
        f"{name}, task {task_id}: the score {score:g} lies outside {low:g} to {high:g}. Scores run from {least[0]:g} "
        f"to {most[0]:g}: give the jury's scale " + _WITH_RANGE,
    )


def score_doubts(campaigns: Sequence[Campaign], guessed: Range | None) -> list[Notice]:
    """Warns where the scores may be in other units than assumed. `guessed` is the range, where nobody gave it."""
    tops = {
        campaign.name: max(scores)
        for campaign in campaigns
        if (scores := [one.score for one in campaign.submissions.values() if one.score is not None])
    }
    if not tops:
        return []
    notices, highest = [], max(tops.values())
    if 0 < _OTHER_UNITS * min(tops.values()) < highest:  # shares beside percentages would read as a vast drift
        listed = ", ".join(f"{top:g} in {name}" for name, top in tops.items())
        message = f"The highest scores are {listed}. If their units differ, the drift is wrong."
        notices.append(Notice("score_units", message))
    if guessed and highest <= _WELL_SHORT * guessed[1] and not any(campaign.scorer for campaign in campaigns):
        message = (
            f"The scale {guessed[0]:g} to {guessed[1]:g} is a guess, and no score is above {highest:g}. The points for "
            "a win follow from it: if your scores are on another, say so " + _WITH_RANGE
        )
        notices.append(Notice("range_guessed", message))
    return notices


def usual_scale(ends: Range) -> Scale:
    """Returns the default points for a tie and a slight, clear or decisive win."""
    tie, slight, clear, decisive = (round((ends[1] - ends[0]) * percent / 100, 12) for percent in _USUAL_PERCENTS)
    return tie, slight, clear, decisive


def calibrate(store: Store, settings: Settings, campaigns: Sequence[Campaign], judges: Sequence[Judge]) -> Calibration:
    """Settles a comparison's range, points and anchor. `campaigns` begins with the baseline."""
    anchor = named_anchor(store, settings)
    if isinstance(anchor, Sealed):
        before = anchor.protocol
        reached, notices = chain_anchor(store, anchor, settings, campaigns, judges)  # refuses gains that would not add
        return Calibration(score_range(before.range, campaigns), before.scale, reached, notices, before)
    ends = score_range(settings.range, campaigns)
    scale = settings.scale or usual_scale(ends)
    if scale[3] > ends[1] - ends[0]:
        raise WorkbenchError(
            "bad_setting",
            in_app(setting("scale") + ": a", "A")
            + f" decisive margin of {scale[3]:g} is more than the whole range, {ends[0]:g} to {ends[1]:g}. "
            "Give points in the units of the scores, or another "
            + setting("range", app="lowest and highest score")
            + ".",
        )
    if anchor is None:
        return Calibration(ends, scale, None, _suggest_chain(store, campaigns[0]))
    if not ends[0] <= anchor <= ends[1]:
        message = setting("anchor") + f" {anchor:g} lies outside the range {ends[0]:g} to {ends[1]:g}. Give "
        raise WorkbenchError(
            "bad_setting", message + setting("range", app="the lowest and the highest score") + " too."
        )
    return Calibration(ends, scale, Anchor(value=anchor), [])


def _suggest_chain(store: Store, baseline: Campaign) -> list[Notice]:
    """Suggests an anchor where the baseline was an earlier comparison's candidate."""
    earlier = [
        entry.name
        for entry in store.studies("comparison")
        if entry.protocol.candidate == baseline.digest != entry.protocol.baseline
    ]
    if not earlier:
        return []
    message = f"{baseline.name} was a candidate before. To continue its calibrated score, add "
    return [Notice("anchor_suggested", message + setting("anchor", earlier[-1], app=f"the anchor {earlier[-1]}") + ".")]
