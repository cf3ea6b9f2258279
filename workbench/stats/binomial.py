"""Exact intervals and tests for counts."""

from workbench.stats.interval import ALPHA


def clopper_pearson(hits: int, total: int) -> tuple[float, float]:
    """Returns the exact 95% confidence interval for a share."""
    from scipy.special import betaincinv  # slow to import, and not needed until there are verdicts

    low = betaincinv(hits, total - hits + 1, ALPHA / 2) if hits else 0
    high = betaincinv(hits + 1, total - hits, 1 - ALPHA / 2) if hits < total else 1
    return float(low), float(high)


def sign_test(these: int, those: int) -> float:
    """Returns the chance that a fair coin gives `these` heads or more in `these + those` throws."""
    from scipy.special import betainc

    return float(betainc(these, those + 1, 0.5)) if these else 1.0
