"""How far a later sitting moved from the first, against the noise of repeats."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import fsum, sqrt
from typing import NamedTuple

from workbench.errors import Notice
from workbench.phrases import Figures
from workbench.protocol import Sealed
from workbench.stats.estimate import Estimate, movement
from workbench.stats.interval import interval
from workbench.stats.noise import Reshuffle, noise_band, pooled_variance, reshuffle
from workbench.studies.tally import jury_score, scores_by_draw, valid_scores
from workbench.trial import Outcome, Sitting

NEGLIGIBLE_SHARE = 0.02
"""Of the range's width: a shift in scores smaller than this does not matter."""


class Reading(NamedTuple):
    """One item's gain or score under one condition, with the draws that it comes from."""

    value: float
    draws: Sequence[float]
    """Empty for a tie that needed no call, and so has no noise."""
    cluster: str


@dataclass(frozen=True, slots=True)
class Shift:
    """The mean change from one condition to another, and the noise to set it against."""

    estimate: Estimate
    band: float | None
    """How far the mean may move by repeat noise alone."""
    reshuffle: Reshuffle | None


def shift_between(before: Mapping[str, Reading], after: Mapping[str, Reading], pad: float) -> Shift | None:
    """Measures the change over the items that both conditions have. None where they share none."""
    pairs = [(before[key], reading) for key, reading in after.items() if key in before]
    if not pairs:
        return None
    estimate = interval([y.value - x.value for x, y in pairs], pad, clusters=[x.cluster for x, _ in pairs])
    asked = [(x.draws, y.draws) for x, y in pairs if x.draws and y.draws]
    return Shift(estimate, band_of_mean(asked, len(pairs)), reshuffle([x for x, _ in asked], [y for _, y in asked]))


def band_of_mean(pairs: Sequence[tuple[Sequence[float], Sequence[float]]], items: int) -> float | None:
    """Returns how far the noise in these draws, then and now, may move a mean over so many items."""
    band = noise_band([then for then, _ in pairs], [now for _, now in pairs])
    return None if band is None else band * len(pairs) / items


class Step(NamedTuple):
    """How far one sitting lies from the one that it is set against. That one has only a band, for another like it."""

    estimate: Estimate | None
    band: float | None
    reshuffle: Reshuffle | None = None


def own_band(draws: Sequence[Sequence[float]]) -> float | None:
    """Returns how far noise alone could move the mean in a second sitting like one with these draws."""
    return band_of_mean([(own, own) for own in draws if own], len(draws))


def steps_of(sittings: Sequence[Sitting], readings: Sequence[Mapping[str, Reading]], pad: float) -> list[Step]:
    """Sets each sitting against the first, the latest reset, or the watch that first asked such questions."""
    steps: list[Step] = []
    start: Mapping[str, Reading] = {}
    noise = None
    for sitting, own in zip(sittings, readings, strict=True):
        if not steps or sitting.is_reset or (sitting.watch and not start):
            draws = [one.draws for one in own.values()]
            start, noise = own, pooled_variance(draws)
            steps.append(Step(None, own_band(draws)))
        elif (shift := shift_between(start, own, pad)) is None:
            steps.append(Step(None, None))
        elif sitting.watch and noise is not None:
            # A small sample may hold few of the repeated items, so the noise of all of them stands for each.
            sizes = [len(one.draws) for key in own.keys() & start.keys() for one in (start[key], own[key])]
            band = 1.96 * sqrt(noise * fsum(1 / size for size in sizes if size)) / (len(sizes) / 2)
            steps.append(Step(shift.estimate, band, shift.reshuffle))
        else:
            steps.append(Step(shift.estimate, shift.band, shift.reshuffle))
    return steps


def score_readings(sealed: Sealed, outcomes: Iterable[Outcome], arm: str) -> dict[str, Reading]:
    """Returns an arm's scores by item, for the items that every judge scored."""
    return {
        key: Reading(score, scores_by_draw(by_judge), sealed.items[key].cluster)
        for key, by_judge in valid_scores(outcomes, arm).items()
        if (score := jury_score(sealed.protocol, by_judge)) is not None
    }


def shift_warnings(number: int, unit: str, shift: Step, negligible: float, figures: Figures) -> Iterable[Notice]:
    """Warns where a sitting moved as a whole, or item by item, by more than noise explains."""
    if shift.estimate and movement(shift.estimate, negligible) == "moved":
        yield Notice(
            "judge_shifted",
            f"Run {number} asked the same questions and moved by {figures.estimate(shift.estimate)} {unit}. The "
            "work is sealed, so the change is the judge's, or chance, as in at most one run of twenty.",
        )
    if shift.reshuffle and shift.reshuffle.found:
        yield Notice(
            "judge_reshuffled",
            f"In run {number} single tasks moved by about {figures.plain(shift.reshuffle.tau)} {unit} more than "
            f"repeat noise explains (p = {shift.reshuffle.p:.2g}).",
        )
