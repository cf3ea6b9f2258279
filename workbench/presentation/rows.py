"""A comparison's duels as rows, for spreadsheets and data frames."""

import re
from collections.abc import Mapping

from workbench.phrases import Bounded
from workbench.presentation.criteria import criterion_column, criterion_gains
from workbench.studies.comparison.analysis import margin_of
from workbench.studies.comparison.people import human_gain
from workbench.studies.comparison.results import MARGIN_KEYS, WINNERS, Comparison
from workbench.studies.tally import sign

Cell = str | float | bool | None
Row = Mapping[str, Cell]

_NUMBER = re.compile("0*([0-9]+)")


def id_order(key: str) -> tuple[str, str]:
    """Puts t2 before t10, by writing each number's length before it."""
    return _NUMBER.sub(lambda number: f"{len(number[1]):04}{number[1]}", key), key


def spread(name: str, estimate: Bounded | None) -> Row:
    """Spreads an estimate over three columns."""
    ends = (estimate.mean, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((name, f"{name}_low", f"{name}_high"), ends, strict=True))


def duel_rows(found: Comparison) -> list[Row]:
    """Returns a row for each duel, by its key. A missing duel has no winner and no gain."""
    if not found.detail.protocol.judges:
        return _score_rows(found)
    rows: list[Row] = []
    for item, draws, tally in sorted(found.detail.duels, key=lambda duel: id_order(duel.item.key)):
        votes = [vote for vote in found.detail.votes.get(item.key, ()) if not vote.unblinded]
        rows.append(
            {
                "duel": item.key,
                "task_id": item.task_id,
                "category": item.category,
                "winner": WINNERS[sign(tally.gain)] if tally else None,
                "margin": MARGIN_KEYS[margin_of(tally.gain, found.scale)] if tally else None,
                "gain": tally.gain if tally else None,
                "seat_bias": tally.seat_bias if tally else None,
                "disputed": tally.disputed if tally else None,
                "conflict": tally.conflict if tally else None,
                "draws": len(draws),
                "identical": item.identical,
                "baseline_score": item.baseline_score,
                "candidate_score": item.candidate_score,
                "baseline_length": item.baseline_length,
                "candidate_length": item.candidate_length,
                "human_gain": human_gain(votes, found.scale) if votes else None,
                "simulated": found.simulated,
                **{criterion_column(name): gain for name, gain in criterion_gains(found, item.key).items()},
            }
        )
    return rows


def _score_rows(found: Comparison) -> list[Row]:
    """Returns each task's three scores, on which the findings rest where there is no judge."""
    return [
        {
            "duel": item.key,
            "task_id": item.task_id,
            "category": item.category,
            "baseline_score": item.baseline_score,
            "baseline_rescored": item.rescored,
            "candidate_score": item.candidate_score,
            "simulated": found.simulated,
        }
        for item in sorted(found.detail.items, key=lambda item: id_order(item.key))
    ]
