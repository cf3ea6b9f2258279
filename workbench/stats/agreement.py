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
    return Counter(tuple(unit) for unit in units if len(unit) > 1)


def alpha(units: Units) -> float | None:
    """Krippendorff's interval alpha. None where nothing was repeated, or all values are the same."""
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
    """Of all pairs within a unit, the share with the same sign."""
    same = pairs = 0
    for unit, times in _patterns(units).items():
        for a, b in combinations(unit, 2):
            pairs += times
            same += times * ((a > 0, a < 0) == (b > 0, b < 0))
    return same / pairs if pairs else None


def kappa(confusion: Mapping[tuple[int, int], int]) -> float | None:
    """Cohen's, from counts by the two raters' answers. None where chance alone would agree every time."""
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
    alpha: float | None
    correlation: float | None
    mean_absolute_shift: float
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
    value: float
    share: float


def attractors(scores: Sequence[float]) -> list[Attractor]:
    """The three or fewer values that take most of the scores, where there are such and at least 20 scores."""
    if len(scores) < 20:
        return []
    found: list[Attractor] = []
    for value, times in sorted(Counter(scores).items(), key=lambda entry: (-entry[1], entry[0]))[:3]:
        found.append(Attractor(value, times / len(scores)))
        if sum(attractor.share for attractor in found) > 0.5:
            return found
    return []
