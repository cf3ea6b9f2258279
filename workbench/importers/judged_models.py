"""Matches the models that a tool's verdicts name to the two campaigns, so that none is credited to the wrong one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from workbench.campaign import Campaign
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.importers.table import JUDGED, SourceRow, SourceTable
from workbench.importers.values import as_name

_OTHER_SIDE = {"baseline": "candidate", "candidate": "baseline"}


def about_campaigns(table: SourceTable, campaigns: Sequence[Campaign]) -> SourceTable:
    """Keeps the verdicts that are about the baseline and the candidate, whichever way round the file has them."""
    if JUDGED[0] not in table.columns:
        return table
    old, new = [{name.casefold() for name in (one.name, *one.models)} for one in campaigns] or [set(), set()]
    rows = [_turned(row) if _is_backwards(row, old, new) else row for row in table.rows]
    notices = list(table.notices)
    for column, side, own in zip(JUDGED, _OTHER_SIDE, (old, new), strict=True):
        models = Counter(name for row in rows if (name := as_name(row.record[column])))
        others = {name: number for name, number in models.items() if name.casefold() not in own}
        if len(models) < 2 or not others:
            continue
        if len(others) == len(models):
            raise WorkbenchError(
                "several_candidates",
                f"{table.name} has several models as the {side} ({some(models)}), and the {side}'s file names none of "
                f"them. Keep only the {side}'s rows.",
            )
        rows = [row for row in rows if as_name(row.record[column]) not in others]
        left_out = count(sum(others.values()), "verdict")
        message = f"{table.name}: left out {left_out} about another {side} ({some(others)})."
        notices.append(Notice("verdicts_left_out", message))
    return replace(table, rows=rows, notices=notices)


def _is_backwards(row: SourceRow, old: set[str], new: set[str]) -> bool:
    first, second = ((as_name(row.record[column]) or "").casefold() for column in JUDGED)
    return first in new - old and second in old - new


def _turned(row: SourceRow) -> SourceRow:
    """Exchanges a row's two sides. Its verdict names a seat, and so stays true."""
    names = dict(zip(JUDGED, (row.record[column] for column in reversed(JUDGED)), strict=True))
    return SourceRow(row.place, row.record | names | {"first": _OTHER_SIDE[row.record["first"]]})
