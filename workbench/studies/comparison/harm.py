"""Counts the tasks that were lost or won decisively, which a mean can hide."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.protocol import Item
from workbench.stats.binomial import clopper_pearson, effective_size, sign_test
from workbench.studies.tally import Scale, sign

EXCESS_LEVEL = 0.01


@dataclass(frozen=True, slots=True)
class Harm:
    """The tasks that the candidate lost decisively, beside those that it won decisively."""

    decisive_losses: int
    """Tasks lost by at least the points half-way between a clear and a decisive margin."""
    decisive_wins: int
    """Tasks won by that much."""
    rate: float
    """The decisive losses' share of the judged tasks, from 0 to 1."""
    low: float
    """The lower end of that share's confidence interval (Clopper-Pearson), at the gain's level and by cluster."""
    high: float
    """The upper end of that interval."""
    excess: bool
    """Whether the decisive losses outnumber the decisive wins by more than chance (a sign test, p < 0.01)."""


def decisive_gain(scale: Scale) -> float:
    """Returns the least gain that makes a task a decisive win."""
    return (scale[2] + scale[3]) / 2


def decisive_side(gain: float, scale: Scale) -> int:
    """Returns -1 for a decisive loss, 1 for a decisive win, and otherwise 0."""
    return sign(gain) if abs(gain) >= decisive_gain(scale) * (1 - 1e-9) else 0  # rounding must not hide one


def harm_of(gains: Sequence[float], items: Sequence[Item], scale: Scale, alpha: float) -> Harm:
    """Counts the decisive results among one or more judged tasks. A cluster is one piece of evidence.

    Rare losses cannot show how alike a cluster's tasks are, so the interval takes them to be fully alike.
    """
    side_of = {gain: decisive_side(gain, scale) for gain in set(gains)}
    tasks: Counter[int] = Counter()
    balances: Counter[str] = Counter()
    for gain, item in zip(gains, items, strict=True):
        if side := side_of[gain]:
            tasks[side] += 1
            balances[item.cluster] += side
    clusters = Counter(map(sign, balances.values()))
    excess = sign_test(clusters[-1], clusters[1]) < EXCESS_LEVEL
    rate, size = tasks[-1] / len(gains), effective_size(item.cluster for item in items)
    return Harm(tasks[-1], tasks[1], rate, *clopper_pearson(rate * size, size, alpha), excess)
