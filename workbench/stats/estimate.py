"""Estimates, and what their intervals allow one to say."""

from dataclasses import dataclass
from typing import Literal

Conclusion = Literal["candidate_better", "baseline_better", "equivalent", "inconclusive"]
Movement = Literal["moved", "stable", "open"]


@dataclass(frozen=True, slots=True)
class Estimate:
    """The plain mean and its plain standard error, with the 95% interval. `n` counts tasks, or clusters."""

    mean: float
    se: float | None
    low: float
    high: float
    n: int


@dataclass(frozen=True, slots=True)
class Span:
    """An estimate that has an interval but no mean."""

    mean: None
    se: None
    low: float
    high: float
    n: int


def conclusion(estimate: Estimate, negligible: float) -> Conclusion:
    if estimate.low > 0:
        return "candidate_better"
    if estimate.high < 0:
        return "baseline_better"
    return "equivalent" if within(estimate, negligible) else "inconclusive"


def movement(estimate: Estimate | Span, negligible: float) -> Movement:
    if within(estimate, negligible):
        return "stable"
    return "moved" if estimate.low > 0 or estimate.high < 0 else "open"


def within(estimate: Estimate | Span, margin: float) -> bool:
    return -margin < estimate.low and estimate.high < margin
