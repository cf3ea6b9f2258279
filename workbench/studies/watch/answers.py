"""Follows each question's answers through the sittings, and measures how they have moved."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from workbench.protocol import Protocol, Sealed
from workbench.stats.estimate import Estimate
from workbench.stats.interval import interval, mean, mean_of_known
from workbench.studies.tally import points
from workbench.studies.watch.results import Scatter
from workbench.studies.watch.sittings import Held
from workbench.trial import Outcome, Side, unseat


class Asked(NamedTuple):
    """One question in one order, as put to one judge."""

    item: str
    arm: str
    first: Side | None
    judge: str

    @property
    def seat(self) -> int:
        """0 for a score. In a duel, 1 where the candidate sits first and -1 where it does not."""
        return 0 if self.first is None else 1 if self.first == "candidate" else -1


Answers = Mapping[Asked, Sequence[tuple[int, float]]]
"""Each question's scores or duel points, oldest first, each after the number of its sitting."""


def _valid(protocol: Protocol, outcomes: Iterable[Outcome]) -> Iterator[tuple[Asked, float]]:
    for outcome in outcomes:
        if (value := outcome.value) is not None:
            worth = points(unseat(cast(str, value), outcome.first), protocol.scale) if outcome.first else float(value)
            yield Asked(*outcome[:4]), worth


def answers_of(protocol: Protocol, held: Iterable[Held]) -> Answers:
    """Gathers the valid answers of these sittings by question."""
    answers = defaultdict(list)
    for one in held:
        for asked, value in _valid(protocol, one.outcomes):
            answers[asked].append((one.sitting.number, value))
    return answers


def first_sitting(answers: Answers, *, duels: bool) -> int | None:
    """Returns the number of the first sitting that has duels, or scores. Later ones are set against it."""
    return min((own[0][0] for asked, own in answers.items() if bool(asked.seat) == duels), default=None)


def shift_of(
    sealed: Sealed, answers: Answers, recent: Collection[int], *, duels: bool, by_seat: bool = False
) -> Estimate | None:
    """Estimates how far the scores or the duels of the recent sittings lie from the first ones.

    `by_seat` counts a duel's move towards seat A, in place of that towards the candidate.
    """
    start, moves = first_sitting(answers, duels=duels), defaultdict(list)
    for asked, own in answers.items():
        if bool(asked.seat) == duels:
            then = [value for number, value in own if number == start]
            now = [value for number, value in own if number in recent and number != start]
            if then and now:
                moves[asked.item].append((mean(now) - mean(then)) * (asked.seat if by_seat else 1))
    if not moves:
        return None
    pad = sealed.protocol.max_points if duels else sealed.protocol.width / 4
    return interval([mean(own) for own in moves.values()], pad, clusters=[sealed.items[key].cluster for key in moves])


def scatter_of(protocol: Protocol, answers: Answers, since: int) -> Scatter | None:
    """Measures how far answers have strayed since a sitting, in the scores or the duels, whichever strayed more."""
    found = []
    for duels, width in ((False, protocol.width), (True, 2 * protocol.max_points)):
        before, across = list[float](), list[float]()
        for asked, own in answers.items():
            if bool(asked.seat) == duels and (then := [value for number, value in own if number < since]):
                before += [abs(a - b) for a, b in pairwise(then)]
                across += [abs(value - then[-1]) for number, value in own if number >= since]
        if across:
            scatter = Scatter(duels, mean_of_known(before), mean(across))
            found.append(((scatter.across - (scatter.before or 0)) / width, scatter))
    return max(found, key=lambda pair: pair[0])[1] if found else None


class Repeats(NamedTuple):
    """A sitting's groups of answers to the same question, from which self-agreement is computed."""

    duels: list[list[float]]
    scores: list[list[float]]


def repeats_of(protocol: Protocol, held: Sequence[Held]) -> list[Repeats]:
    """Returns each sitting's repeats. A watch asks once, so its answer is paired with the last one before it."""
    last: dict[Asked, float] = {}
    found = []
    for one in held:
        if one.sitting.is_reset:
            last.clear()
        own, repeats = defaultdict(list), Repeats([], [])
        for asked, value in _valid(protocol, one.outcomes):
            own[asked].append(value)
        for asked, values in own.items():
            unit = [last[asked], *values] if one.sitting.watch and len(values) == 1 and asked in last else values
            if len(unit) > 1:
                (repeats.duels if asked.first else repeats.scores).append(unit)
            last[asked] = values[-1]
        found.append(repeats)
    return found
