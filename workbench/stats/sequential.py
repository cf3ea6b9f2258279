"""A betting test that may be read after every task, and the interval that goes with it."""

from collections import Counter
from collections.abc import Sequence
from math import exp, fsum, log, log1p

STAKES = (0.05, 0.1, 0.2, 0.4, 0.8)
THRESHOLD = 200
FINAL_ALPHA = 0.04
"""The two tests spend 1/200 each of the 5%; this is left for a run that reaches its last task."""


class Evidence:
    """The running evidence for each side."""

    def __init__(self, most: float) -> None:
        self._most = most
        self._worst: list[float] = []
        self._best: list[float] = []
        self._for = [0.0] * len(STAKES)
        self._against = [0.0] * len(STAKES)
        self.path: list[tuple[float, float]] = []
        """After each task, the evidence for the candidate and for the baseline."""

    def __len__(self) -> int:
        return len(self.path)

    @property
    def decided(self) -> bool:
        return bool(self.path) and max(self.path[-1]) >= THRESHOLD

    def add(self, worst: float, best: float) -> None:
        """Adds a task by its gain at the worst and at the best. The two differ only where it finally failed."""
        self._worst.append(worst)
        self._best.append(best)
        for index, stake in enumerate(STAKES):
            self._for[index] += log1p(stake * worst / self._most)
            self._against[index] += log1p(-stake * best / self._most)
        self.path.append((exp(_log_mean(self._for)), exp(_log_mean(self._against))))

    def bounds(self) -> tuple[float, float]:
        """Returns an interval for the gain that holds whenever the run is stopped."""
        return _lowest(self._worst, self._most), -_lowest([-gain for gain in self._best], self._most)


def anytime_bounds(gains: Sequence[float], most: float, tests: int) -> tuple[float, float]:
    """Returns an interval that holds whenever the run is stopped, widened for being one of several tests."""
    threshold = THRESHOLD * tests
    return _lowest(gains, most, threshold), -_lowest([-gain for gain in gains], most, threshold)


def _log_mean(logs: Sequence[float]) -> float:
    top = max(logs)
    return top + log(fsum(exp(value - top) for value in logs) / len(logs))


def _lowest(gains: Sequence[float], most: float, threshold: float = THRESHOLD) -> float:
    """Finds by bisection the mean below which the evidence passes the threshold."""
    counts = Counter(gains)
    low, high = -most, most
    for _ in range(50):
        middle = (low + high) / 2
        logs = [
            fsum(times * log1p(stake * (gain - middle) / (most + middle)) for gain, times in counts.items())
            for stake in STAKES
        ]
        low, high = (middle, high) if _log_mean(logs) >= log(threshold) else (low, middle)
    return low
