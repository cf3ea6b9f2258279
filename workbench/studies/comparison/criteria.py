"""Computes the gain on each criterion, in the same way as the overall gain."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from math import fsum, isnan, nan

from workbench.protocol import Protocol
from workbench.studies.comparison.results import CriterionDetail, CriterionResult
from workbench.studies.comparison.sitting import SittingTally, verdict_of
from workbench.studies.comparison.trials import DUEL
from workbench.studies.tally import combine, is_free_tie, points, without_rounding
from workbench.trial import SIDES, Margins, Outcome, Side, unseat

Replies = dict[str, dict[tuple[str, Side | None], list[Margins]]]
"""The margins of each valid reply, by item and then by judge and order."""


def criteria_findings(
    tallied: SittingTally, outcomes: Sequence[Outcome], picks_seat: bool
) -> tuple[list[CriterionResult], dict[str, CriterionDetail]]:
    """Returns each criterion's result, with intervals widened for their number, and the detail behind it."""
    protocol, names = tallied.protocol, tallied.protocol.criterion_names
    if not names:
        return [], {}
    replies = _replies(tallied, outcomes)
    rows = list(_task_gains(tallied, replies))
    every = [margins for cells in replies.values() for cell in cells.values() for margins in cell]
    incomplete = [margins for margins in every if None in margins]
    all_items = [duel.item for duel in tallied.duels]
    results, details = [], {}
    for place, name in enumerate(names):
        column = zip(tallied.judged, rows, strict=True)
        gains = {item.key: row[place] for (item, _), row in column if not isnan(row[place])}
        gain = worst = verdict = variance = None
        if gains:
            gain = tallied.estimate(list(gains.values()), [one for one in all_items if one.key in gains], len(names))
            worst = tallied.estimate([gains.get(item.key, -protocol.max_points) for item in all_items], all_items)
            verdict = verdict_of(gain, protocol.negligible, picks_seat)
            variance = None if gain.se is None else gain.se**2 * gain.n
        results.append(CriterionResult(name, gain, verdict, len(all_items) - len(gains)))
        details[name] = CriterionDetail(gains, worst, variance, sum(one[place] is None for one in incomplete))
    return results, details


def _replies(tallied: SittingTally, outcomes: Sequence[Outcome]) -> Replies:
    replies: Replies = {item.key: defaultdict(list) for item, _ in tallied.judged}
    for outcome in outcomes:
        if outcome.arm == DUEL and outcome.value is not None and outcome.item in replies:
            replies[outcome.item][outcome.judge, outcome.first].append(outcome.criteria)
    return replies


def _task_gains(tallied: SittingTally, replies: Replies) -> Iterator[list[float]]:
    """Yields each judged task's gains on the criteria. One is NaN where some judge lacks it in some order."""
    protocol = tallied.protocol
    # Few sets of margins occur, so each is worked out once. That keeps eight criteria from costing eight analyses.
    combined = {first: cache(partial(_cell_points, protocol, first)) for first in (*SIDES, None)}
    averaged = cache(lambda cells: without_rounding(fsum(cells) / len(cells), protocol.scale))
    for item, _ in tallied.judged:
        if is_free_tie(protocol, item):
            yield [0.0] * len(protocol.criterion_names)
        else:
            cells = [map(combined[first], zip(*own, strict=True)) for (_, first), own in replies[item.key].items()]
            yield list(map(averaged, zip(*cells, strict=True)))


def _cell_points(protocol: Protocol, first: Side | None, margins: Margins) -> float:
    """Combines one judge's draws on one criterion in one order."""
    given = [points(unseat(margin, first), protocol.scale) for margin in margins if margin]
    return combine(given, protocol.aggregate) if given else nan
