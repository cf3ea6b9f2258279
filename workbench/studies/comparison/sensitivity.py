"""Checks whether the verdict holds by category, at equal length, and under other scales."""

from collections import defaultdict
from math import exp, log

from workbench.stats.interval import cluster_means, interval, mean
from workbench.stats.regression import fit_line
from workbench.studies.comparison.results import Length, OtherScale, Slice
from workbench.studies.comparison.sitting import SittingTally, gain_interval, verdict_of
from workbench.studies.tally import Scale, cells_of, gain_of, once_for_each_pattern

NO_CATEGORY = "(no category)"
OTHER_SCALES: tuple[Scale, ...] = ((0, 1, 1, 1), (0, 1, 2, 3), (0, 1, 3, 9))
_FEWEST_FOR_LENGTH = 30


def slices(tallied: SittingTally, picks_seat: bool) -> list[Slice]:
    """Computes the gain in each category, with intervals widened for their number."""
    groups = defaultdict(list)
    for item, result in tallied.judged:
        groups[item.category or NO_CATEGORY].append((item, result.gain))
    if len(groups) < 2:
        return []
    protocol, found = tallied.protocol, []
    for category, rows in sorted(groups.items()):
        items, gains = zip(*rows, strict=True)
        gain = gain_interval(protocol, gains, items, protocol.alpha / len(groups))
        verdict = verdict_of(gain, protocol.negligible, picks_seat)
        found.append(Slice(category, len(rows), gain, verdict, tallied.harm_among(gains, items)))
    return found


def length_check(tallied: SittingTally) -> Length | None:
    """Fits the gain to the log of the length ratio, to estimate the gain at equal length."""
    if not tallied.judged:
        return None
    clusters = [item.cluster for item, _ in tallied.judged]
    ratios = [log((item.candidate_length + 1) / (item.baseline_length + 1)) for item, _ in tallied.judged]
    x = cluster_means(ratios, clusters)
    typical = exp(mean(x))
    if len(x) < _FEWEST_FOR_LENGTH:
        unit = "tasks" if len(x) == len(ratios) else "clusters"
        return Length(typical, None, None, f"It needs {_FEWEST_FOR_LENGTH} {unit}, and has {len(x)}.")
    if min(sum(value > 0 for value in x), sum(value < 0 for value in x)) < 0.1 * len(x):
        return Length(typical, None, None, "One side is the longer in under 10% of the tasks.")
    gains = cluster_means([result.gain for _, result in tallied.judged], clusters)
    line = fit_line(x, gains, tallied.protocol.alpha)
    if line is None:
        return Length(typical, None, None, "The lengths vary too little.")
    return Length(typical, line.intercept, line.slope, None)


def other_scales(tallied: SittingTally, picks_seat: bool) -> list[OtherScale]:
    """Computes the gain under other points for the margins.

    It is left out before the last task of a run that may stop early, where fixed-size intervals do not hold.
    """
    protocol = tallied.protocol
    if not tallied.judged or (tallied.watch and not tallied.watch.finished):
        return []
    judges = [judge.label for judge in protocol.judges]
    cells_for = once_for_each_pattern(lambda draws: cells_of(protocol.orders, draws, judges))
    cells = [cells_for(duel.draws) for duel in tallied.duels if duel.tally]
    clusters = [item.cluster for item, _ in tallied.judged]
    found = []
    for scale in OTHER_SCALES:
        worth = {own: gain_of(own, scale, protocol.aggregate) if own else 0.0 for own in set(cells)}
        gains = [worth[own] for own in cells]
        gain = interval(gains, scale[3], clusters=clusters, clip=True, alpha=protocol.alpha)
        found.append(OtherScale(scale, gain, verdict_of(gain, scale[1] / 2, picks_seat)))
    return found
