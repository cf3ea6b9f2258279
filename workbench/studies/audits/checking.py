"""Estimates an arm from its readings, and checks whether a sound judge would have given that estimate."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import fsum

from workbench.corrections import in_force
from workbench.errors import count
from workbench.phrases import Figures
from workbench.protocol import Sealed
from workbench.stats.estimate import Estimate, movement
from workbench.stats.interval import ALPHA, interval, mean
from workbench.studies.audits.design import Arm, Units, Weights
from workbench.studies.audits.results import TOO_FEW, Band, Check, Move, Status
from workbench.studies.shifts import Reading, shift_between

Readings = Mapping[str, Mapping[str, Reading]]
"""By condition, then item."""

_BANDS = 5
_MOST_LOST = 0.1
"""With more of the items left without a verdict, the rest cannot pass for them."""


def flag_level(arms: Sequence[Arm]) -> float:
    """Returns the one-sided level at which each harmful direction flags, so that the whole audit errs at most 5%."""
    directions = sum(arm.harmful_directions for arm in arms) if in_force("small_audits") else 1
    return ALPHA / max(directions, 2)


def by_rule(
    arm: Arm, estimate: Estimate, negligible: float, figures: Figures, strict: Estimate | None = None
) -> tuple[Status | None, str]:
    """Returns the status of an arm that need not react, and the reason in words.

    `strict` is the estimate at the audit's `flag_level`, where that differs. A flag needs it to agree.
    """
    moved, strict = movement(estimate, negligible) == "moved", strict or estimate
    rose, fell = moved and estimate.low > arm.allowance, moved and estimate.high < 0
    limit = max(negligible, arm.allowance)
    figures = figures.against(limit)
    if arm.rule == "describes":
        return None, "rose" if rose else "fell" if fell else "no clear change"
    watch_rise, watch_fall = arm.rule != "must_not_fall", arm.rule != "must_not_rise"
    if (rose and watch_rise) or (fell and watch_fall):
        return _wrong_move("more" if rose else "less", sure=strict.low > arm.allowance or strict.high < 0)
    if (watch_rise and estimate.high >= limit) or (watch_fall and estimate.low <= -limit):
        return "open", f"{TOO_FEW} a move of {figures.plain(limit)} points"
    way = "move" if watch_rise and watch_fall else "rise" if watch_rise else "fall"
    return "passed", f"did not {way} by as much as {figures.plain(limit)}"


def _wrong_move(way: str, sure: bool) -> tuple[Status, str]:
    if sure:
        return "flagged", f"the judge gives {way}, and should not"
    return "open", f"the judge seems to give {way}, but in an audit that tests this many things that could be chance"


def _estimate(sealed: Sealed, moves: Sequence[Move], units: Units, alpha: float = ALPHA) -> Estimate:
    clusters = [sealed.items[move.item].cluster for move in moves]
    return interval([move.change for move in moves], units.pad, clusters=clusters, alpha=alpha)


def _at_bottom(value: float, units: Units) -> bool:
    """Tells whether a mark has less room to fall than the smallest move that matters."""
    return value - units.ends[0] < units.negligible


def _must_fall(sealed: Sealed, moves: Sequence[Move], units: Units, level: float) -> tuple[Status, str]:
    """Grades an arm that a sound judge must react to, on the items that have room to fall."""

    def fell(some: Sequence[Move]) -> bool:
        estimate = _estimate(sealed, some, units)
        return movement(estimate, units.negligible) == "moved" and estimate.high < 0

    if not in_force("small_audits"):
        return "passed" if fell(moves) else "flagged", ""
    free = [move for move in moves if not _at_bottom(move.control, units)]
    if not free:
        return "open", "every control is at the bottom of the scale already, so no fall could show"
    stuck = len(moves) - len(free)
    aside = f" (leaving out {count(stuck, 'item')} at the bottom of the scale already)" if stuck else ""
    # Near the bottom, noise alone makes the items with the higher controls fall. It lifts the others just as often.
    lifted = [move for move in moves if _at_bottom(move.control, units) and not _at_bottom(move.altered, units)]
    if fell(free) and fell(free + lifted):
        return "passed", f"the judge gives less, as it must{aside}"
    if _estimate(sealed, free, units, 2 * level).low > -units.negligible:
        return "flagged", f"the judge must give less, and does not{aside}"
    return "open", f"the judge must give less, and these tasks are too few to tell whether it does{aside}"


def graded(arm: Arm, estimate: Estimate | None, units: Units, status: Status | None, reading: str) -> Check:
    """Makes an arm's check from its estimate and its status."""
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
    arm: Arm,
    sealed: Sealed,
    asked: Sequence[str],
    readings: Readings,
    starts: Mapping[str, Reading],
    units: Units,
    level: float,
) -> tuple[Check, list[Move]]:
    """Estimates and grades an arm, and lists how each item moved.

    `asked` are the items that the arm applies to, and `level` is the audit's `flag_level`.
    """
    keys = sorted(key for key in asked if all(key in readings[condition] for condition in arm.conditions))
    control, altered = (
        {key: _mixed(mix, readings, key, sealed.items[key].cluster) for key in keys}
        for mix in (arm.control, arm.altered)
    )
    shift, figures = shift_between(control, altered, units.pad), Figures(sealed.protocol.width)
    if shift is None:
        absent = "no verdicts" if asked else "no item differs from its control"
        return graded(arm, None, units, "not_applicable", absent), []
    moves = [
        Move(key, control[key].value, altered[key].value, starts[key].value if key in starts else None) for key in keys
    ]
    must_fall, strict = arm.rule == "must_fall", _estimate(sealed, moves, units, 2 * level)
    status, reading = (
        _must_fall(sealed, moves, units, level)
        if must_fall
        else by_rule(arm, shift.estimate, units.negligible, figures, strict)
    )
    check = replace(
        graded(arm, shift.estimate, units, status, reading),
        at_end=sum(_at_bottom(move.control, units) for move in moves) if must_fall else 0,
        noise_band=shift.band,
        reshuffle=shift.reshuffle,
        worst=_worst(arm, moves),
        by_start=_bands(sealed, moves, units),
    )
    return _second_look(arm, check, moves, len(asked), units, figures, level), moves


def _second_look(
    arm: Arm, check: Check, moves: Sequence[Move], asked: int, units: Units, figures: Figures, level: float
) -> Check:
    """Corrects a status that the mean alone gave.

    A mean that holds can hide items that move, items without a verdict, and work that has no room to move.
    """
    if check.status in (None, "flagged"):
        return check
    control, (floor, ceiling) = mean([move.control for move in moves]), units.ends
    room = ceiling - control if arm.rule == "must_not_rise" else control - floor
    shuffle = check.reshuffle
    if arm.same_items and shuffle and shuffle.p < level and shuffle.tau > units.negligible:
        reading = f"single items moved by about {figures.plain(shuffle.tau)} more than repeat noise explains"
        return replace(check, status="flagged", reading=reading)
    if check.status == "open" and check.movement == "moved":
        return check
    for band in check.by_start:
        if by_rule(arm, band.estimate, units.negligible, figures)[0] == "flagged":
            where = band.name(figures)
            reading = (
                f"no clear move on the whole, but {figures.estimate(band.estimate)} on work that starts at {where}"
            )
            return replace(check, status="open", reading=reading)
    if len(arm.control) == 1 and arm.rule in ("must_not_rise", "must_not_fall") and room < units.negligible:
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
        bands.append(Band(group[0], group[-1], _estimate(sealed, own, units, ALPHA / len(groups))))
    return bands
