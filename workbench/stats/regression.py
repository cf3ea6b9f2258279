"""A straight line with errors that allow for unequal variances (HC3)."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.stats.estimate import Estimate
from workbench.stats.interval import ALPHA, t_quantile


class Line(NamedTuple):
    intercept: Estimate
    slope: Estimate


def fit_line(x: Sequence[float], y: Sequence[float], alpha: float = ALPHA) -> Line | None:
    """Fits a line by least squares. None where the points do not fix a line, or one point alone does."""
    import numpy as np  # slow to import, and not needed until there are verdicts

    n = len(x)
    if n < 3 or min(x) == max(x):
        return None
    design = np.column_stack([np.ones(n), x])
    weights = np.linalg.pinv(design)
    leverage = np.einsum("ij,ji->i", design, weights)
    if leverage.max() > 1 - 1e-9:
        return None
    coefficients = weights @ np.asarray(y)
    residuals = (np.asarray(y) - design @ coefficients) / (1 - leverage)
    errors = np.sqrt(((weights * residuals) ** 2).sum(axis=1))
    t = t_quantile(n - 2, alpha)
    # Rounded, because the last digits depend on the machine's linear algebra, and reports must repeat exactly.
    pairs = zip(coefficients.round(10).tolist(), errors.round(10).tolist(), strict=True)
    return Line(*(Estimate(value, se, value - t * se, value + t * se, n) for value, se in pairs))
