"""Sets the difference between two conditions against the noise of repeated draws."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from math import fsum, sqrt

from workbench.stats.interval import ALPHA, mean, variance

Draws = Sequence[Sequence[float]]
"""For each item, at least one draw."""


@dataclass(frozen=True, slots=True)
class Reshuffle:
    """A test of whether single items moved between two conditions, even if their mean did not."""

    tau: float
    """How far items moved, beyond a common shift and beyond noise."""
    p: float
    """The one-sided p-value."""
    n: int
    """The number of items tested."""

    @property
    def found(self) -> bool:
        return self.p < ALPHA


def reshuffle(before: Draws, after: Draws) -> Reshuffle | None:
    """Tests the items that were repeated under both conditions. None with fewer than three of those."""
    from scipy.special import stdtr

    pairs = [(x, y) for x, y in zip(before, after, strict=True) if len(x) > 1 and len(y) > 1]
    n = len(pairs)
    if n < 3:
        return None
    moves = [mean(y) - mean(x) for x, y in pairs]
    shift = mean(moves)
    excess = [
        n / (n - 1) * (move - shift) ** 2 - variance(x) / len(x) - variance(y) / len(y)
        for move, (x, y) in zip(moves, pairs, strict=True)
    ]
    centre, se = mean(excess), sqrt(variance(excess) / n)
    size = max(abs(value) for pair in pairs for draws in pair for value in draws)
    if abs(centre) <= (size * 1e-9) ** 2:  # only rounding: a noiseless judge that moved every item alike
        return Reshuffle(0.0, 1.0, n)
    p = float(stdtr(n - 1, -centre / se)) if se else float(centre < 0)
    return Reshuffle(sqrt(max(centre, 0)), p, n)


@lru_cache(maxsize=4096)
def _variance_of(unit: tuple[float, ...]) -> float:
    """Caches variances: verdicts take few values, so most items' draws have been seen before."""
    return variance(unit)


def pooled_variance(draws: Draws) -> float | None:
    repeated = {unit: times for unit, times in Counter(map(tuple, draws)).items() if len(unit) > 1}
    if not repeated:
        return None
    squares = (repeat(_variance_of(unit) * (len(unit) - 1), times) for unit, times in repeated.items())
    return fsum(chain.from_iterable(squares)) / sum((len(unit) - 1) * times for unit, times in repeated.items())


def noise_band(before: Draws, after: Draws) -> float | None:
    """Returns how far repeat noise alone may move the mean.

    A condition with no repeats borrows the other's variance.
    """
    either = pooled_variance([*before, *after])
    if either is None:
        return None
    total = 0.0
    for draws in (before, after):
        own = pooled_variance(draws)
        pooled = either if own is None else own
        total += fsum((_variance_of(tuple(unit)) if len(unit) > 1 else pooled) / len(unit) for unit in draws)
    return 1.96 * sqrt(total) / len(before)
