"""Stopping early: the evidence along the finished prefix of the seeded order."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from math import fsum

from workbench.protocol import Item, Sealed
from workbench.stats.sequential import Evidence
from workbench.studies.comparison.trials import DUEL, plan
from workbench.studies.questions import covered_items
from workbench.studies.tally import tally_item, valid_draws
from workbench.trial import Outcome, Sitting


class EarlyStop:
    """Follows a sitting's outcomes, and tells when the evidence suffices.

    Give it each final outcome once, in any order. The runner and the findings both use it, so they agree.
    """

    def __init__(self, sealed: Sealed, sitting: Sitting, outcomes: Iterable[Outcome] = ()) -> None:
        self._protocol = sealed.protocol
        self._judges = [judge.label for judge in sealed.protocol.judges]
        self._clusters = [
            list(items) for _, items in groupby(covered_items(sealed, sitting), key=lambda item: item.cluster)
        ]
        self._open = Counter(trial.item for trial in plan(sealed, sitting))
        self._outcomes: dict[str, list[Outcome]] = {}
        self.evidence = Evidence(sealed.protocol.max_points)
        self.prefix: list[Item] = []
        """The items that count so far."""
        self.add(*outcomes)

    @property
    def planned(self) -> int:
        """The tasks, or clusters, after any of which the run may stop."""
        return len(self._clusters)

    @property
    def finished(self) -> bool:
        """Whether every task is in."""
        return len(self.evidence) == self.planned

    @property
    def stopped(self) -> bool:
        """Whether the evidence sufficed before the last task, so that nothing more need be asked."""
        return self.evidence.decided and not self.finished

    def add(self, *outcomes: Outcome) -> None:
        """Takes in outcomes, and extends the prefix by each cluster that is now complete."""
        for outcome in outcomes:
            self._outcomes.setdefault(outcome.item, []).append(outcome)
            self._open[outcome.item] -= 1
        most = self._protocol.max_points
        while not self.finished and not self.evidence.decided:
            items = self._clusters[len(self.evidence)]
            if any(self._open[item.key] > 0 for item in items):
                return
            gains = [gain for item in items if (gain := self._gain(item)) is not None]
            lost = len(items) - len(gains)
            self.evidence.add((fsum(gains) - lost * most) / len(items), (fsum(gains) + lost * most) / len(items))
            self.prefix += items

    def _gain(self, item: Item) -> float | None:
        draws = valid_draws(self._outcomes.pop(item.key, ()), DUEL).get(item.key, [])
        result = tally_item(self._protocol, item, draws, self._judges)
        return result.gain if result else None
