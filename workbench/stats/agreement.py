"""Agreement between repeated judgements of the same things."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import fsum
from statistics import StatisticsError, correlation

LOW_ALPHA = 0.4
"""Below this, a judge's verdict on one task is mostly noise."""
HIGH_ALPHA = 0.667

Units = Iterable[Sequence[float]]
"""For each thing, the values that it was given. Things with one value say nothing of agreement."""


def _patterns(units: Units) -> Counter[tuple[float, ...]]:
    return Counter({unit: times for unit, times in Counter(map(tuple, units)).items() if len(unit) > 1})


def alpha(units: Units) -> float | None:
    """Computes Krippendorff's interval alpha. None where nothing was repeated, or all values are the same."""
    patterns = _patterns(units)
    values: Counter[float] = Counter()
    for unit, times in patterns.items():
        for value in unit:
            values[value] += times
    if len(values) < 2:
        return None
    total = values.total()
    centre = fsum(value * times for value, times in values.items()) / total
    expected = fsum(times * (value - centre) ** 2 for value, times in values.items()) / (total - 1)
    observed = fsum(
        times * fsum((a - b) ** 2 for a, b in combinations(unit, 2)) / (len(unit) - 1)
        for unit, times in patterns.items()
    )
    return 1 - observed / total / expected


def winner_agreement(units: Units) -> float | None:
    """Computes the share of the pairs within a unit that have the same sign."""
    same = pairs = 0
    for unit, times in _patterns(units).items():
        for a, b in combinations(unit, 2):
            pairs += times
            same += times * ((a > 0, a < 0) == (b > 0, b < 0))
    return same / pairs if pairs else None


def kappa(confusion: Mapping[tuple[int, int], int]) -> float | None:
    """Computes Cohen's kappa from counts by the two raters' answers. None where chance would always agree."""
    total = sum(confusion.values())
    rows: Counter[Hashable] = Counter()
    columns: Counter[Hashable] = Counter()
    for (row, column), times in confusion.items():
        rows[row] += times
        columns[column] += times
    chance = sum(rows[answer] * columns[answer] for answer in rows)
    if chance == total**2:
        return None
    agreed = sum(times for (row, column), times in confusion.items() if row == column)
    return (agreed * total - chance) / (total**2 - chance)


@dataclass(frozen=True, slots=True)
class Retest:
    """How scores compare with the same judge's other draws on the same work."""

    n: int
    """How many times a judge scored one submission more than once."""
    alpha: float | None
    """Krippendorff's alpha between the draws: 1 is perfect agreement, and 0 is chance."""
    correlation: float | None
    """Pearson's correlation between pairs of draws."""
    mean_absolute_shift: float
    """The average distance between two draws, in points."""
    large_shift_share: float
    """The share of pairs that differ by a fifth of the range or more."""


def retest(units: Units, width: float) -> Retest | None:
    repeated = [unit for unit in units if len(unit) > 1]
    pairs = [pair for unit in repeated for pair in combinations(unit, 2)]
    if not pairs:
        return None
    try:
        r = correlation([a for a, _ in pairs], [b for _, b in pairs])
    except StatisticsError:
        r = None
    shifts = [abs(a - b) for a, b in pairs]
    large = sum(shift >= 0.2 * width * (1 - 1e-9) for shift in shifts)
    return Retest(len(repeated), alpha(repeated), r, fsum(shifts) / len(pairs), large / len(pairs))


@dataclass(frozen=True, slots=True)
class Attractor:
    """A score that the judge gives very often."""

    value: float
    """The score."""
    share: float
    """Its share of all the scores, from 0 to 1."""


def attractors(scores: Sequence[float]) -> list[Attractor]:
    """Finds the three or fewer values that take most of the scores, given at least 20 scores."""
    if len(scores) < 20:
        return []
    found: list[Attractor] = []
    for value, times in sorted(Counter(scores).items(), key=lambda entry: (-entry[1], entry[0]))[:3]:
        found.append(Attractor(value, times / len(scores)))
        if sum(attractor.share for attractor in found) > 0.5:
            return found
    return []
