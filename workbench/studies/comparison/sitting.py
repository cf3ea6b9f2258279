"""One sitting's duels, and the gain that they add up to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.protocol import Item, Protocol, Sealed
from workbench.stats.estimate import Conclusion, Estimate, conclusion
from workbench.stats.interval import ALPHA, cluster_means, interval
from workbench.stats.sequential import FINAL_ALPHA, anytime_bounds
from workbench.studies.comparison.harm import Harm, harm_of
from workbench.studies.comparison.results import Bounds, Duel
from workbench.studies.comparison.stopping import EarlyStop
from workbench.studies.comparison.trials import DUEL, plan
from workbench.studies.questions import covered_items
from workbench.studies.results import count_unanswered
from workbench.studies.shifts import Reading
from workbench.studies.tally import (
    Draw,
    Tally,
    gains_by_draw,
    is_free_tie,
    once_for_each_pattern,
    tally_item,
    valid_draws,
)
from workbench.trial import Label, Outcome, Sitting


def gain_interval(
    protocol: Protocol, values: Sequence[float], items: Sequence[Item], alpha: float | None = None
) -> Estimate:
    """Estimates the mean of the items' gains, by cluster and within the scale, by default at the look's level."""
    alpha = alpha or protocol.alpha
    return interval(values, protocol.max_points, clusters=[item.cluster for item in items], clip=True, alpha=alpha)


def verdict_of(gain: Estimate, negligible: float, picks_seat: bool) -> Conclusion:
    """Draws the conclusion from a gain.

    A judge that picks a seat gives a gain of zero whatever the work, which is no sign of equivalence.
    """
    verdict = conclusion(gain, negligible)
    return "inconclusive" if picks_seat and verdict == "equivalent" else verdict


@dataclass(frozen=True)
class SittingTally:
    """What one sitting has established so far."""

    protocol: Protocol
    duels: list[Duel]
    unanswered: int
    watch: EarlyStop | None
    forgotten: Collection[str] = ()
    """The keys of the duels that nobody can be shown any more."""

    @cached_property
    def judged(self) -> list[tuple[Item, Tally]]:
        return [(duel.item, duel.tally) for duel in self.duels if duel.tally]

    @property
    def stopped(self) -> bool:
        return self.watch is not None and self.watch.stopped

    @cached_property
    def gain(self) -> Estimate | None:
        return self._overall(*self._known) if self.judged else None

    @cached_property
    def harm(self) -> Harm | None:
        return self.harm_among(*self._known) if self.judged else None

    @cached_property
    def bounds(self) -> Bounds | None:
        return Bounds(*(self._overall(*end) for end in self._extremes)) if self._extremes else None

    @cached_property
    def harm_range(self) -> tuple[float, float]:
        """The interval for the share of decisive losses, from every missing task won to every one lost."""
        harms = [self.harm, *(self.harm_among(*end) for end in self._extremes)] if self.harm else []
        return min((one.low for one in harms), default=0), max((one.high for one in harms), default=1)

    @cached_property
    def _known(self) -> tuple[list[float], list[Item]]:
        return [tally.gain for _, tally in self.judged], [item for item, _ in self.judged]

    @cached_property
    def _extremes(self) -> list[tuple[list[float], list[Item]]]:
        """All the gains with every missing task lost, then with every one won. Empty if none or all are missing."""
        if len(self.judged) in (0, len(self.duels)):
            return []
        items, most = [duel.item for duel in self.duels], self.protocol.max_points
        return [([duel.tally.gain if duel.tally else end for duel in self.duels], items) for end in (-most, most)]

    @property
    def _final_alpha(self) -> float:
        """The chance of error in an interval once every task is in."""
        return FINAL_ALPHA if self.watch else self.protocol.alpha

    def harm_among(self, gains: Sequence[float], items: Sequence[Item]) -> Harm:
        """Counts the decisive results among some tasks, with an interval that allows for the look or the stop."""
        alpha = self._final_alpha
        if self.watch and not self.watch.finished:  # every place where it could stop gets a part of what is left
            alpha = (ALPHA - FINAL_ALPHA) / self.watch.planned
        return harm_of(gains, items, self.protocol.scale, alpha)

    def _overall(self, gains: Sequence[float], items: Sequence[Item]) -> Estimate:
        estimate = gain_interval(self.protocol, gains, items, self._final_alpha)
        if self.watch is None or self.watch.finished:
            return estimate
        # Before the last task only this interval holds. It counts failed tasks at their worst already.
        low, high = self.watch.evidence.bounds()
        return replace(estimate, low=low, high=high)

    def estimate(self, gains: Sequence[float], items: Sequence[Item], tests: int = 1) -> Estimate:
        """Estimates the mean of other gains on these tasks, with an interval widened for so many tests.

        They go with the overall gain, which decides when to stop, so their interval must allow for that too.
        """
        estimate = gain_interval(self.protocol, gains, items, self._final_alpha / tests)
        if self.watch is None or self.watch.finished:
            return estimate
        means = cluster_means(gains, [item.cluster for item in items])
        low, high = anytime_bounds(means, self.protocol.max_points, tests)
        return replace(estimate, low=low, high=high)

    @cached_property
    def readings(self) -> dict[str, Reading]:
        by_draw = once_for_each_pattern(lambda draws: gains_by_draw(self.protocol, draws))
        return {
            duel.item.key: Reading(duel.tally.gain, by_draw(duel.draws), duel.item.cluster)
            for duel in self.duels
            if duel.tally
        }


def tally_sitting(
    sealed: Sealed,
    sitting: Sitting,
    outcomes: Sequence[Outcome],
    votes: Mapping[str, list[Label]],
    forgotten: Collection[str] = (),
) -> SittingTally:
    """Tallies a sitting's duels from its outcomes, or from the votes where people are the judge."""
    protocol = sealed.protocol
    items = list(covered_items(sealed, sitting))
    watch = EarlyStop(sealed, sitting, outcomes) if protocol.stop_early and not sitting.watch else None
    if protocol.by_people:
        draws = _votes_as_draws(protocol, votes)
        unanswered = sum(item.needs_duel and item.key not in draws and item.key not in forgotten for item in items)
    else:
        draws = valid_draws(outcomes, DUEL)
        unanswered = 0 if watch and watch.stopped else count_unanswered(plan(sealed, sitting), outcomes)
    if watch:
        items = watch.prefix
    judges = [judge.label for judge in protocol.judges]
    # Free ties count only as far as the run has got, or an unfinished one would lean to zero.
    reached = max((i for i, item in enumerate(items) if item.key in draws), default=-1) if unanswered else len(items)
    duels = []
    for index, item in enumerate(items if judges else ()):
        own = draws.get(item.key, [])
        waiting = index > reached and is_free_tie(protocol, item)
        duels.append(Duel(item, own, None if waiting else tally_item(protocol, item, own, judges)))
    return SittingTally(protocol, duels, unanswered, watch, forgotten)


def _votes_as_draws(protocol: Protocol, votes: Mapping[str, list[Label]]) -> dict[str, list[Draw]]:
    label = protocol.judges[0].label
    return {
        key: [Draw(label, None, number, vote.steps or 0) for number, vote in enumerate(own, 1)]
        for key, own in votes.items()
    }
