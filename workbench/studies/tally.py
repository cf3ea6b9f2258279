"""Combines the draws of one task into its gain or its score."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from math import fsum
from statistics import median
from typing import NamedTuple, TypeVar, cast

from workbench.protocol import Item, Protocol
from workbench.stats.interval import mean
from workbench.trial import SIDES, Outcome, Side, unseat

Value = TypeVar("Value")

Scale = tuple[float, float, float, float]
"""The points for a tie and for a slight, clear and decisive win."""


class Draw(NamedTuple):
    """One valid verdict on a duel, with the seats turned back into sides."""

    judge: str
    first: Side | None
    number: int
    steps: int
    """In the candidate's favour, from -3 to 3."""


class Tally(NamedTuple):
    """What the draws of one task add up to."""

    gain: float
    seat_bias: float | None
    win_rate: float
    disputed: bool
    """Whether each side won at least a third of the draws by a clear margin or more."""
    conflict: float
    """The points per draw that went to the side that got fewer. It ranks the disputes for review."""


TIE = Tally(0.0, None, 0.5, False, 0.0)

Cells = tuple[tuple[tuple[int, ...], ...], ...]
"""Steps by judge, then order (the baseline first, then the candidate first), then draw."""


def sign(value: float) -> int:
    return (value > 0) - (value < 0)


def points(steps: int, scale: Scale) -> float:
    """Converts a margin in steps to signed points."""
    return scale[steps] if steps >= 0 else -scale[-steps]


def combine(values: Sequence[float], aggregate: str) -> float:
    return median(values) if aggregate == "median" else mean(values)


def once_for_each_pattern(compute: Callable[[Sequence[Draw]], Value]) -> Callable[[Sequence[Draw]], Value]:
    """Makes a function of a task's draws remember its results: in a large study, many tasks have the same."""
    remembered = cache(compute)
    return lambda draws: remembered(tuple(draws))


def valid_draws(outcomes: Iterable[Outcome], arm: str) -> dict[str, list[Draw]]:
    """Groups an arm's valid verdicts by item."""
    draws = defaultdict(list)
    for item, outcome_arm, first, judge, number, value, _, _ in outcomes:
        if outcome_arm == arm and value is not None:
            draws[item].append(_draw(judge, first, number, value))
    return dict(draws)


@lru_cache(maxsize=4096)
def _draw(judge: str, first: Side | None, number: int, margin: str | float) -> Draw:
    """Makes a draw. A study of any size has only a few dozen different ones."""
    return Draw(judge, first, number, unseat(cast(str, margin), first))


def cells_of(orders: str, draws: Sequence[Draw], judges: Sequence[str]) -> Cells | None:
    """Sorts a task's draws by judge and order. None, for a missing task, where a judge lacks a planned order."""
    cells = []
    for judge in judges:
        if orders == "both":
            by_order = tuple(
                tuple([draw.steps for draw in draws if draw.first == first and draw.judge == judge]) for first in SIDES
            )
        else:
            by_order = (tuple([draw.steps for draw in draws if draw.judge == judge]),)
        if not all(by_order):
            return None
        cells.append(by_order)
    return tuple(cells)


def is_free_tie(protocol: Protocol, item: Item) -> bool:
    """Tells whether a task ties with no call: its exhibits are identical, and no verdicts were imported."""
    return item.identical and not protocol.imported


def tally_item(protocol: Protocol, item: Item, draws: Sequence[Draw], judges: Sequence[str]) -> Tally | None:
    """Tallies one task. None where it is missing."""
    if item.unseen:
        return None
    if is_free_tie(protocol, item):
        return TIE
    return _tally_draws(protocol.orders, tuple(draws), tuple(judges), protocol.scale, protocol.aggregate)


@lru_cache(maxsize=65536)
def _tally_draws(
    orders: str, draws: tuple[Draw, ...], judges: tuple[str, ...], scale: Scale, aggregate: str
) -> Tally | None:
    cells = cells_of(orders, draws, judges)
    return tally(cells, scale, aggregate) if cells else None


@lru_cache(maxsize=65536)
def tally(cells: Cells, scale: Scale, aggregate: str) -> Tally:
    """Averages the draws within each order, then the orders, then the judges.

    Orders are never pooled, since calls that fail more in one of them would turn seat bias into gain.
    """
    by_judge = _points_by_order(cells, scale, aggregate)
    seat_bias = mean([(row[1] - row[0]) / 2 for row in by_judge]) if len(cells[0]) == 2 else None
    shares = [[combine([(sign(steps) + 1) / 2 for steps in cell], aggregate) for cell in row] for row in cells]
    steps = [step for row in cells for cell in row for step in cell]
    strong = min(sum(step >= 2 for step in steps), sum(step <= -2 for step in steps))
    pulls = [fsum(scale[step * way] for step in steps if step * way > 0) for way in (1, -1)]
    return Tally(
        gain=gain_of(cells, scale, aggregate),
        seat_bias=seat_bias,
        win_rate=mean([mean(row) for row in shares]),
        disputed=3 * strong >= len(steps),
        conflict=min(pulls) / len(steps),
    )


def gain_of(cells: Cells, scale: Scale, aggregate: str) -> float:
    """Computes a tally's gain alone."""
    return without_rounding(mean([mean(row) for row in _points_by_order(cells, scale, aggregate)]), scale)


def _points_by_order(cells: Cells, scale: Scale, aggregate: str) -> list[list[float]]:
    return [[combine([points(steps, scale) for steps in cell], aggregate) for cell in row] for row in cells]


def without_rounding(gain: float, scale: Scale) -> float:
    """Returns zero for a gain that is only an error of rounding, which must not turn a tie into a win."""
    return 0.0 if abs(gain) < scale[3] * 1e-12 else gain


def gains_by_draw(protocol: Protocol, draws: Sequence[Draw]) -> list[float]:
    """Returns the task's gain from each draw number alone, for those that are valid for every judge and order."""
    by_number = defaultdict(list)
    for draw in draws:
        by_number[draw.number].append(points(draw.steps, protocol.scale))
    needed = len(protocol.judges) * (2 if protocol.orders == "both" else 1)
    return [mean(values) for _, values in sorted(by_number.items()) if len(values) == needed]


def valid_scores(outcomes: Iterable[Outcome], arm: str) -> dict[str, dict[str, list[float]]]:
    """Groups an arm's valid scores by item and then by judge, in the order of the draws."""
    scores: dict[str, dict[str, list[float]]] = {}
    for outcome in outcomes:
        if outcome.arm == arm and outcome.value is not None:
            scores.setdefault(outcome.item, {}).setdefault(outcome.judge, []).append(float(outcome.value))
    return scores


def jury_score(protocol: Protocol, by_judge: dict[str, list[float]]) -> float | None:
    """Averages the judges' scores. None unless every judge gave one, since judges differ in strictness."""
    if len(by_judge) < len(protocol.judges):
        return None
    return mean([combine(scores, protocol.aggregate) for scores in by_judge.values()])


def scores_by_draw(by_judge: dict[str, list[float]]) -> list[float]:
    """Returns the jury's mean in each draw that all its judges have."""
    return [mean(scores) for scores in zip(*by_judge.values(), strict=False)]
