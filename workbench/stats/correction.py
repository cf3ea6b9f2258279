"""The gain that people would have found, from the judge's gains and people's on a random sample."""

from collections.abc import Sequence
from math import fsum, sqrt
from typing import NamedTuple

from workbench.stats.estimate import Estimate
from workbench.stats.interval import ALPHA, mean, t_quantile

LEAST_SAMPLE = 20


class Task(NamedTuple):
    """One task's gain according to the judge and according to people."""

    judge: float
    people: float = 0.0
    """Read only for tasks that are settled or in the sample."""
    weight: float = 1.0
    """The weights average 1, and give every cluster the same say, as it has in the judge's gain."""


def corrected_gain(
    settled: Sequence[Task],
    others: Sequence[Task],
    sample: Sequence[Task],
    most: float,
    clusters: int | None = None,
    alpha: float = ALPHA,
) -> Estimate:
    """Estimates people's gain as the judge's, plus the judge's mean error on a random sample.

    `settled` were picked for review, `others` are all the remaining tasks, and `sample` is drawn from those. The tasks
    of a cluster are taken to be wholly alike, which can only widen the interval.
    """
    n, rest, m = len(settled) + len(others), len(others), len(sample)
    errors = [task.weight * (task.people - task.judge) for task in sample]
    bias = mean(errors)
    known = fsum(task.weight * task.people for task in settled) + fsum(task.weight * task.judge for task in others)
    theta = (known + rest * bias) / n
    padding = 2 * most**2 * mean([task.weight**2 for task in others])
    error_variance = (fsum((error - bias) ** 2 for error in errors) + padding) / (m + 1)
    settled_squares, sample_squares = ([task.weight * task.people**2 for task in part] for part in (settled, sample))
    human_variance = max((fsum(settled_squares) + rest * mean(sample_squares)) / n - theta**2, 0)
    units = clusters or n
    se = sqrt((human_variance + 2 * most**2 / units) / units + (rest / n) ** 2 * (1 / m - 1 / rest) * error_variance)
    reach = t_quantile(min(m, units) + 1, alpha) * se
    centre, low, high = (max(-most, min(value, most)) for value in (theta, theta - reach, theta + reach))
    return Estimate(centre, se, low, high, units)
