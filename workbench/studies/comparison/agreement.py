"""A judge's agreement with itself, its liking for a seat, and a jury's agreement within."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from typing import NamedTuple

from workbench.corrections import in_force
from workbench.phrases import coefficient, percent
from workbench.protocol import Protocol
from workbench.stats.agreement import LOW_ALPHA, alpha, winner_agreement
from workbench.stats.interval import ALPHA
from workbench.studies.comparison.results import Duel, Juror, Jury, Steadiness
from workbench.studies.comparison.sitting import gain_interval, verdict_of
from workbench.studies.tally import Draw, points, sign, tally_item

SEAT_PICKER_SHARE = 0.6
LOPSIDED_SHARE = 0.9
_FEWEST_FOR_ONE_ORDER = 10

UNMEASURED = Steadiness(None, None, None, None, None, None, False)
WHY_NO_ALPHA = "One campaign won nearly every verdict, and alpha needs tasks that differ."


class SelfAgreement(NamedTuple):
    """The one figure by which a judge's agreement with itself is graded and gated."""

    value: float
    raw: bool
    """Whether it is the share of verdicts that name the same winner, in place of alpha."""

    @property
    def low(self) -> bool:
        """Whether single verdicts are mostly noise, which they cannot be where nearly all name one campaign."""
        return not self.raw and self.value < LOW_ALPHA

    def __str__(self) -> str:
        return self.against() if self.raw else self.against(LOW_ALPHA)

    def against(self, *thresholds: float) -> str:
        """Writes it with enough digits to show on which side of each threshold it lies."""
        if self.raw:
            return f"the same winner {percent(self.value, *thresholds)} of the time"
        return f"alpha {coefficient(self.value, *thresholds)}"


def self_agreement(judge: Steadiness) -> SelfAgreement | None:
    """Returns the lower of the judge's two alphas or, in a lopsided comparison, of its two raw agreements.

    The lower one counts because a judge can repeat itself and still follow the seat.
    """
    raw = judge.lopsided and in_force("lopsided_agreement")
    both = (judge.order_agreement, judge.repeat_agreement) if raw else (judge.order_alpha, judge.repeat_alpha)
    measured = [value for value in both if value is not None]
    return SelfAgreement(min(measured), raw) if measured else None


def _is_lopsided(duels: Sequence[Duel]) -> bool:
    steps = [draw.steps for duel in duels for draw in duel.draws]
    wins, losses = len([one for one in steps if one > 0]), len([one for one in steps if one < 0])
    return bool(steps) and max(wins, losses) / len(steps) >= LOPSIDED_SHARE


def _units(protocol: Protocol, duels: Sequence[Duel], same: Callable[[Draw], Hashable]) -> list[tuple[float, ...]]:
    """Lists the duels' draws in points, in groups that agree on `same`."""
    worth = {steps: points(steps, protocol.scale) for steps in range(-3, 4)}
    units: Counter[tuple[float, ...]] = Counter()
    for draws, times in Counter(tuple(duel.draws) for duel in duels).items():
        groups: dict[Hashable, list[float]] = {}
        for draw in draws:
            groups.setdefault(same(draw), []).append(worth[draw.steps])
        for group in groups.values():
            if len(group) > 1:
                units[tuple(group)] += times
    return list(units.elements())


def _same_seat(protocol: Protocol, duels: Sequence[Duel]) -> float | None:
    """Measures how much one judge follows the seat, as `Steadiness.same_seat` defines it."""
    if protocol.orders == "both":
        # Seat A won both orders where its bias exceeds the gain, and likewise for seat B.
        both = [
            abs(duel.tally.seat_bias) - abs(duel.tally.gain) > protocol.max_points * 1e-9
            for duel in duels
            if duel.tally and duel.tally.seat_bias is not None
        ]
        return sum(both) / len(both) if both else None
    # With one order a task, seats are told from sides only if each side sat first about as often.
    for_seat_a = {
        first: [sign(draw.steps) * way for duel in duels for draw in duel.draws if draw.first == first]
        for first, way in (("candidate", 1), ("baseline", -1))
    }
    fewest = 2 if protocol.orders == "random" else _FEWEST_FOR_ONE_ORDER
    if min(map(len, for_seat_a.values())) < fewest:
        return None
    return abs(sum(sum(signs) / len(signs) for signs in for_seat_a.values())) / 2


def _steadiness(protocol: Protocol, duels: Sequence[Duel], same_seat: float | None) -> Steadiness:
    repeats = _units(protocol, duels, attrgetter("judge", "first"))
    orders = _units(protocol, duels, attrgetter("judge", "number"))
    biases = [(duel.item, duel.tally.seat_bias) for duel in duels if duel.tally and duel.tally.seat_bias is not None]
    return Steadiness(
        order_agreement=winner_agreement(orders),
        order_alpha=alpha(orders),
        repeat_agreement=winner_agreement(repeats),
        repeat_alpha=alpha(repeats),
        seat_bias=gain_interval(protocol, [b for _, b in biases], [item for item, _ in biases], ALPHA)
        if biases
        else None,
        same_seat=same_seat,
        picks_seat=same_seat is not None and same_seat > SEAT_PICKER_SHARE,
        lopsided=_is_lopsided(duels),
    )


def _juror(protocol: Protocol, duels: Sequence[Duel], label: str) -> Juror:
    own = []
    for duel in duels:
        draws = [draw for draw in duel.draws if draw.judge == label]
        own.append(Duel(duel.item, draws, tally_item(protocol, duel.item, draws, [label]) if draws else duel.tally))
    judge = _steadiness(protocol, own, _same_seat(protocol, own))
    judged = [(duel.item, duel.tally.gain) for duel in own if duel.tally]
    if not judged:
        return Juror(label, None, None, judge)
    gain = gain_interval(protocol, [value for _, value in judged], [item for item, _ in judged])
    return Juror(label, gain, verdict_of(gain, protocol.negligible, judge.picks_seat), judge)


def judge_steadiness(protocol: Protocol, duels: Sequence[Duel]) -> tuple[Steadiness, Jury | None]:
    """Measures the judges' agreement with themselves and, in a jury, with each other.

    A jury picks seats if any member does, since that member pulls the gain towards zero.
    """
    if protocol.by_people or not protocol.judges:
        return UNMEASURED, None
    if len(protocol.judges) == 1:
        return _steadiness(protocol, duels, _same_seat(protocol, duels)), None
    jurors = [_juror(protocol, duels, judge.label) for judge in protocol.judges]
    shares = [juror.judge.same_seat for juror in jurors if juror.judge.same_seat is not None]
    between = _units(protocol, duels, attrgetter("first", "number"))
    together = _steadiness(protocol, duels, max(shares, default=None))
    return together, Jury(jurors, winner_agreement(between), alpha(between))


def judges_split(protocol: Protocol, duel: Duel) -> bool:
    """Whether one judge gave the duel to the candidate and another to the baseline."""
    tallies = (tally_item(protocol, duel.item, duel.draws, [judge.label]) for judge in protocol.judges)
    return len(protocol.judges) > 1 and {1, -1} <= {sign(tally.gain) for tally in tallies if tally}
