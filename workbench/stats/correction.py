"""The gain that people would have found, from the judge's gains and people's on a random sample."""

from collections.abc import Sequence
from math import fsum, sqrt

from workbench.stats.estimate import Estimate
from workbench.stats.interval import mean, t_quantile

LEAST_SAMPLE = 20


def corrected_gain(
    settled: Sequence[float],
    others: Sequence[float],
    sample: Sequence[tuple[float, float]],
    most: float,
    clusters: int | None = None,
) -> Estimate:
    """`settled` are people's gains on tasks picked for review, and `others` the judge's on all the remaining tasks.

    `sample` is the judge's and people's gain on a random sample of those. With `clusters`, the tasks of one are
    taken to be wholly alike, which can only widen the interval.
    """
    n, rest, m = len(settled) + len(others), len(others), len(sample)
    errors = [human - judge for judge, human in sample]
    bias = mean(errors)
    theta = (fsum(settled) + fsum(others) + rest * bias) / n
    error_variance = (fsum((error - bias) ** 2 for error in errors) + 2 * most**2) / (m + 1)
    squares = fsum(human**2 for human in settled) + rest * mean([human**2 for _, human in sample])
    human_variance = max(squares / n - theta**2, 0)
    units = clusters or n
    se = sqrt((human_variance + 2 * most**2 / units) / units + (rest / n) ** 2 * (1 / m - 1 / rest) * error_variance)
    reach = t_quantile(min(m, units) + 1) * se
    return Estimate(theta, se, theta - reach, theta + reach, units)
