"""Estimates, and what their intervals allow one to say."""

from dataclasses import dataclass
from typing import Literal

Conclusion = Literal["candidate_better", "baseline_better", "equivalent", "inconclusive"]
Movement = Literal["moved", "stable", "open"]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean with its confidence interval: at 95%, or higher for a gain at a later look."""

    mean: float
    """The plain mean."""
    se: float | None
    """Its plain standard error. None for a single value. The interval is not simply a multiple of it."""
    low: float
    """The lower end of the interval."""
    high: float
    """The upper end of the interval."""
    n: int
    """The number of tasks, or of clusters where tasks are clustered."""


@dataclass(frozen=True, slots=True)
class Span:
    """An estimate that has an interval but no mean."""

    mean: None
    se: None
    low: float
    high: float
    n: int


def conclusion(estimate: Estimate, negligible: float) -> Conclusion:
    """Names a winner if the interval clears zero, or finds equivalence if it lies within `negligible`."""
    if estimate.low > 0:
        return "candidate_better"
    if estimate.high < 0:
        return "baseline_better"
    return "equivalent" if within(estimate, negligible) else "inconclusive"


def movement(estimate: Estimate | Span, negligible: float) -> Movement:
    """Says whether a change is negligible, is real, or could still be either."""
    if within(estimate, negligible):
        return "stable"
    return "moved" if estimate.low > 0 or estimate.high < 0 else "open"


def within(estimate: Estimate | Span, margin: float) -> bool:
    """Tells whether the whole interval lies less than `margin` from zero."""
    return -margin < estimate.low and estimate.high < margin
