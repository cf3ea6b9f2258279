"""Weighs the evidence that a judge has changed, with one error rate for any number of sittings.

An unchanged judge's draws on one question are exchangeable, so a new draw is a random pick from its *bag*: that
question's draws up to and including itself. A bet against this pays 1 on average, and so does its product over any
fixed run of sittings. The evidence adds such products with weights that sum to 1, so Markov's inequality bounds it.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import exp, log, sqrt
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    Floats = NDArray[numpy.float64]

Family = Literal["level", "lean", "seat", "spread"]

THRESHOLD = 20
"""The evidence that an unchanged judge ever reaches with a chance of at most 1 in 20."""

_SIGNED = (1, 2, 4, 8, 16, -1, -2, -4, -8, -16)
_RATES: dict[Family, tuple[int, ...]] = {"level": _SIGNED, "lean": _SIGNED, "seat": _SIGNED, "spread": (2, 8)}
_WINDOWS = (1, 2, 4, 8, 16)
_HALF_LIFE = 100
"""The number of sittings that share the first half of the weight."""
_CAP = 1e300


class Stream(NamedTuple):
    """One judge's draws on one question in one order, oldest first."""

    seat: int
    """0 for scores. For duels, 1 where the candidate sits first and -1 where it does not."""
    values: Sequence[float]
    """Scaled to lie from 0 to 1."""
    sittings: Sequence[int]
    """For each value, its place among the later sittings, from 1. A value with 0 only fills the bag."""


class Evidence(NamedTuple):
    """The evidence of a change, and what its largest term points to."""

    path: list[float]
    """The evidence after each later sitting. It never falls."""
    family: Family
    since: int
    """The place of the sitting, among those of the largest term, at which the change begins."""


def weigh(streams: Sequence[Stream], sittings: int, families: Collection[Family]) -> Evidence:
    """Computes the evidence after each of one or more later sittings."""
    import numpy as np

    u = np.arange(1, sittings + 1)
    weights = np.log(_HALF_LIFE / ((u + _HALF_LIFE - 1.0) * (u + _HALF_LIFE)))
    starts = np.maximum(u[:, None] - np.array(_WINDOWS), 0)
    terms, totals = {}, {}
    for family in families:
        totals[family] = paid = np.cumsum(_payments(streams, sittings, family), axis=0)
        shares = len(families) * len(_WINDOWS) * len(_RATES[family])
        terms[family] = paid[1:, None] - paid[starts] + weights[:, None, None] - log(shares)  # sitting, window, bet
    by_sitting = np.logaddexp.reduce(np.hstack([own.reshape(sittings, -1) for own in terms.values()]), axis=1)
    path = [exp(value) if value < log(_CAP) else _CAP for value in np.logaddexp.accumulate(by_sitting)]
    largest = max(terms, key=lambda family: terms[family].max())
    sitting, window, bet = np.unravel_index(terms[largest].argmax(), terms[largest].shape)
    return Evidence(
        path, largest, _onset(totals[largest][:, bet].tolist(), int(starts[sitting, window]), int(sitting) + 1)
    )


def _onset(paid: Sequence[float], before: int, last: int) -> int:
    """Finds where the change begins within a window, given a bet's running total of log payments.

    Windows come only in powers of two, so the best may begin with steady sittings, which would dilute its size.
    """
    return 1 + max(range(before, last), key=lambda start: (paid[last] - paid[start]) / sqrt(last - start))


def _payments(streams: Sequence[Stream], sittings: int, family: Family) -> Floats:
    """Returns the log of what each of a family's bets was paid in each sitting. Row 0, the first sitting, is zero."""
    import numpy as np

    rates = np.array(_RATES[family], dtype=float)
    total = np.zeros((sittings + 1, len(rates)))
    own = [one for one in streams if family == "spread" or (family == "level") == (one.seat == 0)]
    if not own:
        return total
    own.sort(key=lambda one: -len(one.values))
    lengths = np.array([len(one.values) for one in own])
    values, places = np.zeros((len(own), lengths[0])), np.zeros((len(own), lengths[0]), dtype=int)
    for row, one in enumerate(own):
        values[row, : lengths[row]], places[row, : lengths[row]] = one.values, one.sittings
    if family == "seat":
        values *= np.array([one.seat for one in own])[:, None]
    sums = np.zeros((len(own), len(rates)))
    for size in range(1, lengths[0] + 1):  # every stream's next draw at once
        rows = np.count_nonzero(lengths >= size)
        bags = values[:rows, :size]
        if family == "spread":  # the bag's mean moves, so all of it is weighed again
            stakes = np.exp(rates[:, None, None] * np.abs(bags - bags.mean(axis=1, keepdims=True)))
            paid = (stakes[:, :, -1] / stakes.mean(axis=2)).T
        else:
            stakes = np.exp(bags[:, -1:] * rates)
            sums[:rows] += stakes
            paid = stakes * size / sums[:rows]
        np.add.at(total, places[:rows, size - 1], np.log(paid))
    total[0] = 0
    return total
