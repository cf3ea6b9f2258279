"""The padded t interval, and the sample sizes that go with it."""

from collections.abc import Iterable, Sequence
from math import ceil, fsum, sqrt
from statistics import NormalDist

from workbench.stats.estimate import Estimate, Span

ALPHA = 0.05
POWER = 0.8
_POWER = 7.85
"""(1.96 + 0.84)², for 80% power at the 5% level."""


def mean(values: Sequence[float]) -> float:
    """Computes the mean from an exact sum, so that the order of the values cannot change it."""
    return fsum(values) / len(values)


def mean_of_known(values: Iterable[float | None]) -> float | None:
    """Computes the mean of the values that are not None, or returns None where there are none."""
    known = [value for value in values if value is not None]
    return mean(known) if known else None


def variance(values: Sequence[float]) -> float:
    centre = mean(values)
    return fsum([(value - centre) ** 2 for value in values]) / (len(values) - 1)


def t_quantile(freedom: int, alpha: float = ALPHA) -> float:
    """Returns the two-sided critical value of Student's t."""
    from scipy.special import stdtrit  # slow to import, and not needed until there are verdicts

    return float(stdtrit(freedom, 1 - alpha / 2))


def cluster_means(values: Sequence[float], clusters: Sequence[str] | None) -> Sequence[float]:
    """Replaces the values of each cluster by their mean."""
    if clusters is None or len(set(clusters)) == len(values):
        return values
    groups: dict[str, list[float]] = {}
    for value, cluster in zip(values, clusters, strict=True):
        groups.setdefault(cluster, []).append(value)
    return [mean(group) for group in groups.values()]


def interval(
    values: Sequence[float],
    pad: float,
    *,
    clusters: Sequence[str] | None = None,
    clip: bool = False,
    alpha: float = ALPHA,
) -> Estimate:
    """Estimates the mean, with Student's t interval on the values and two more, -pad and +pad.

    The padding keeps the interval wide enough on few or unanimous values.
    """
    values = cluster_means(values, clusters)
    n = len(values)
    padded = [*values, -pad, pad]
    centre = mean(padded)
    reach = t_quantile(n + 1, alpha) * sqrt(variance(padded) / (n + 2))
    low, high = centre - reach, centre + reach
    if clip:
        low, high = max(low, -pad), min(high, pad)
    return Estimate(mean(values), sqrt(variance(values) / n) if n > 1 else None, low, high, n)


def hull(
    observed: Sequence[float],
    explained: Sequence[float],
    rates: tuple[float, float],
    pad: float,
    clusters: Sequence[str] | None = None,
) -> Span:
    """Bounds what is left of `observed` when one point of `explained` is worth anything between the two rates."""
    ends = [
        interval([y - rate * x for y, x in zip(observed, explained, strict=True)], pad, clusters=clusters)
        for rate in rates
    ]
    return Span(None, None, min(end.low for end in ends), max(end.high for end in ends), ends[0].n)


def alpha_of_look(look: int) -> float:
    """Returns the chance of error allowed at a look. Those after the first add up to 2%, however many there are."""
    return ALPHA if look == 1 else 0.02 / (look * (look - 1))


def _power_factor(power: float, alpha: float) -> float:
    usual = (power, alpha) == (POWER, ALPHA)
    return _POWER if usual else sum(map(NormalDist().inv_cdf, (1 - alpha / 2, power))) ** 2


def tasks_needed(spread: float, gain: float, most: float, power: float = POWER, alpha: float = ALPHA) -> int:
    """Returns how many tasks detect this gain with the chance `power`, where gains have the variance `spread`."""
    factor = _power_factor(power, alpha)
    b = factor * spread
    return ceil((b + sqrt(b * b + 8 * factor * most**2 * gain**2)) / (2 * gain**2))


def detectable_gain(spread: float, tasks: float, most: float, alpha: float = ALPHA) -> float:
    """Returns the gain that so many tasks detect 80% of the time: the inverse of `tasks_needed`."""
    return sqrt(_power_factor(POWER, alpha) * (spread * tasks + 2 * most**2)) / tasks
