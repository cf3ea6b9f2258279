"""Which of several rivals could be the best."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from workbench.stats.estimate import Estimate
from workbench.stats.interval import interval

SELECTION_ALPHA = 0.1
"""Only one end of each interval can rule a rival out, so the best one is ruled out at most 5% of the time."""

ByTask = Mapping[str, float]


def difference(first: ByTask, second: ByTask, clusters: Mapping[str, str], pad: float, rivals: int) -> Estimate | None:
    """Estimates the first rival's lead over the second on the tasks that both have, or None where there are none."""
    tasks = [task for task in first if task in second]
    if not tasks:
        return None
    leads = [first[task] - second[task] for task in tasks]
    return interval(leads, pad, clusters=[clusters[task] for task in tasks], alpha=SELECTION_ALPHA / (rivals - 1))


def could_be_best(rivals: Sequence[ByTask], clusters: Mapping[str, str], pad: float) -> list[bool]:
    """Tells for each rival whether no other is clearly ahead of it, task by task."""
    beaten = set()
    for first, second in combinations(range(len(rivals)), 2):
        lead = difference(rivals[first], rivals[second], clusters, pad, len(rivals))
        if lead and (lead.low > 0 or lead.high < 0):
            beaten.add(second if lead.low > 0 else first)
    return [place not in beaten for place in range(len(rivals))]
