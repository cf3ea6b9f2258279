"""Exact intervals and tests for counts."""

from collections import Counter
from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist

from workbench.stats.interval import ALPHA


def effective_size(clusters: Iterable[str]) -> float:
    """Returns how many independent tasks these are worth if those of a cluster always go the same way (Kish)."""
    sizes = Counter(clusters)
    return sizes.total() ** 2 / sum(size**2 for size in sizes.values())


def clopper_pearson(hits: float, total: float, alpha: float = ALPHA) -> tuple[float, float]:
    """Returns the confidence interval for a share, which is exact for whole numbers."""
    from scipy.special import betaincinv  # slow to import, and not needed until there are verdicts

    low = betaincinv(hits, total - hits + 1, alpha / 2) if hits else 0
    high = betaincinv(hits + 1, total - hits, 1 - alpha / 2) if hits < total else 1
    return float(low), float(high)


def wilson(share: float, total: int) -> tuple[float, float]:
    """Returns Wilson's 95% confidence interval for a share, which need not be a whole number of `total`."""
    weight = NormalDist().inv_cdf(1 - ALPHA / 2) ** 2 / total
    centre, reach = share + weight / 2, sqrt(weight * share * (1 - share) + weight**2 / 4)
    return min(max((centre - reach) / (1 + weight), 0.0), share), max(min((centre + reach) / (1 + weight), 1.0), share)


def sign_test(these: int, those: int) -> float:
    """Returns the chance that a fair coin gives `these` heads or more in `these + those` throws."""
    from scipy.special import betainc

    return float(betainc(these, those + 1, 0.5)) if these else 1.0
