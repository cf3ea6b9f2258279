"""Estimates an arm from its readings, and checks whether a sound judge would have given that estimate."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import fsum

from workbench.errors import count
from workbench.phrases import Figures
from workbench.protocol import Sealed
from workbench.stats.estimate import Estimate, movement
from workbench.stats.interval import ALPHA, interval, mean
from workbench.studies.audits.design import Arm, Units, Weights
from workbench.studies.audits.results import Band, Check, Move, Status
from workbench.studies.shifts import Reading, shift_between

Readings = Mapping[str, Mapping[str, Reading]]
"""By condition, then item."""

_BANDS = 5
_MOST_LOST = 0.1
"""With more of the items left without a verdict, the rest cannot pass for them."""


def by_rule(arm: Arm, estimate: Estimate, negligible: float, figures: Figures) -> tuple[Status | None, str]:
    """Returns the status that the arm's rule gives an estimate, and the reason in words."""
    moved = movement(estimate, negligible) == "moved"
    rose, fell = moved and estimate.low > arm.allowance, moved and estimate.high < 0
    limit = max(negligible, arm.allowance)
    if arm.rule == "describes":
        return None, "rose" if rose else "fell" if fell else "no clear change"
    if arm.rule == "must_fall":
        return _must_fall(fell, estimate.mean < -negligible)
    watch_rise, watch_fall = arm.rule != "must_not_fall", arm.rule != "must_not_rise"
    if (rose and watch_rise) or (fell and watch_fall):
        return "flagged", f"the judge gives {'more' if rose else 'less'}, and should not"
    if (watch_rise and estimate.high >= limit) or (watch_fall and estimate.low <= -limit):
        return "open", f"these tasks are too few to rule out a move of {figures.plain(limit)}"
    way = "move" if watch_rise and watch_fall else "rise" if watch_rise else "fall"
    return "passed", f"did not {way} by as much as {figures.plain(limit)}"


def _must_fall(fell: bool, looks_lower: bool) -> tuple[Status, str]:
    if fell:
        return "passed", "the judge gives less, as it must"
    if looks_lower:
        return "flagged", "the judge must give less, and these tasks are too few to show that it does"
    return "flagged", "the judge must give less, and does not"


def graded(arm: Arm, estimate: Estimate | None, units: Units, figures: Figures, absent: str) -> Check:
    """Checks an estimate by the arm's rule alone. `absent` says why, where there is no estimate."""
    status, reading = by_rule(arm, estimate, units.negligible, figures) if estimate else ("not_applicable", absent)
    return Check(
        arm=arm.name,
        description=arm.description,
        rule=arm.rule,
        status=status,
        reading=reading,
        estimate=estimate,
        movement=movement(estimate, units.negligible) if estimate else None,
    )


def _mixed(mix: Weights, readings: Readings, key: str, cluster: str) -> Reading:
    """Returns the weighted sum of an item's readings under several conditions."""
    parts = [(weight, readings[condition][key]) for condition, weight in mix.items()]
    draws = zip(*([weight * draw for draw in reading.draws] for weight, reading in parts), strict=False)
    return Reading(fsum(weight * reading.value for weight, reading in parts), list(map(fsum, draws)), cluster)


def check_arm(
    arm: Arm, sealed: Sealed, asked: Sequence[str], readings: Readings, starts: Mapping[str, Reading], units: Units
) -> tuple[Check, list[Move]]:
    """Estimates and grades an arm, and lists how each item moved. `asked` are the items that the arm applies to."""
    keys = sorted(key for key in asked if all(key in readings[condition] for condition in arm.conditions))
    control, altered = (
        {key: _mixed(mix, readings, key, sealed.items[key].cluster) for key in keys}
        for mix in (arm.control, arm.altered)
    )
    shift, figures = shift_between(control, altered, units.pad), Figures(sealed.protocol.width)
    absent = "no verdicts" if asked else "no item differs from its control"
    check = graded(arm, shift.estimate if shift else None, units, figures, absent)
    if shift is None:
        return check, []
    moves = [
        Move(key, control[key].value, altered[key].value, starts[key].value if key in starts else None) for key in keys
    ]
    check = replace(
        check,
        noise_band=shift.band,
        reshuffle=shift.reshuffle,
        worst=_worst(arm, moves),
        by_start=_bands(sealed, moves, units),
    )
    return _second_look(arm, check, moves, len(asked), units, figures), moves


def _second_look(arm: Arm, check: Check, moves: Sequence[Move], asked: int, units: Units, figures: Figures) -> Check:
    """Corrects a status that the mean alone gave.

    A mean that holds can hide items that move, items without a verdict, and work that has no room to move.
    """
    if check.status is None:
        return check
    level, (floor, ceiling) = mean([move.control for move in moves]), units.ends
    room = ceiling - level if arm.rule == "must_not_rise" else level - floor
    cramped = len(arm.control) == 1 and arm.rule != "must_hold" and room < units.negligible
    if check.status == "flagged":
        return replace(check, reading=f"{check.reading}; its control is at the bottom already") if cramped else check
    shuffle = check.reshuffle
    # Half of alpha, which is how often a sound judge's interval errs to one side.
    if arm.same_items and shuffle and shuffle.p < ALPHA / 2 and shuffle.tau > units.negligible:
        reading = f"single items moved by about {figures.plain(shuffle.tau)} more than repeat noise explains"
        return replace(check, status="flagged", reading=reading)
    for band in check.by_start:
        if by_rule(arm, band.estimate, units.negligible, figures)[0] == "flagged":
            where = band.name(figures)
            reading = (
                f"no clear move on the whole, but {figures.estimate(band.estimate)} on work that starts at {where}"
            )
            return replace(check, status="open", reading=reading)
    if cramped and arm.rule != "must_fall":
        return replace(check, status="open", reading="its control is at the end of the scale, so no move could show")
    if check.status == "passed" and (lost := asked - len(moves)) > _MOST_LOST * asked:
        return replace(check, status="open", reading=f"{count(lost, 'item')} of {asked:,} had no verdict")
    return check


def _worst(arm: Arm, moves: Sequence[Move]) -> Move | None:
    """Finds the item that moved furthest the wrong way."""
    if arm.rule == "describes":
        return None
    if arm.rule == "must_hold":
        return max(moves, key=lambda move: abs(move.change))
    return (min if arm.rule == "must_not_fall" else max)(moves, key=lambda move: move.change)


def _bands(sealed: Sealed, moves: Sequence[Move], units: Units) -> list[Band]:
    """Estimates the arm in about five equal groups of items, by starting score.

    A score that fills a group alone is a favourite of the judge, and gets one of its own.
    """
    by_start = defaultdict(list)
    for move in moves:
        if move.start is not None:
            by_start[move.start].append(move)
    size = len(moves) / _BANDS
    groups: list[list[float]] = []
    for start in sorted(by_start):
        if not groups or max(sum(len(by_start[one]) for one in groups[-1]), len(by_start[start])) >= size:
            groups.append([])
        groups[-1].append(start)
    bands = []
    for group in groups:
        own = [move for start in group for move in by_start[start]]
        clusters = [sealed.items[move.item].cluster for move in own]
        estimate = interval([move.change for move in own], units.pad, clusters=clusters, alpha=ALPHA / len(groups))
        bands.append(Band(group[0], group[-1], estimate))
    return bands
