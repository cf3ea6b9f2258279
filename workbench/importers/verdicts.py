"""Reads verdicts that were made elsewhere."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from workbench.campaign import Campaign
from workbench.errors import Notice, WorkbenchError
from workbench.importers.columns import Columns
from workbench.importers.fields import VERDICT_FIELDS, field_option
from workbench.importers.judged_models import about_campaigns
from workbench.importers.reading import read_table
from workbench.importers.source import ReadOptions, Source
from workbench.importers.table import RowNotices, SourceRow
from workbench.importers.values import as_name, as_number, as_text, derived_id, is_blank, means_nothing, shown
from workbench.importers.winners import read_choice, read_side, read_steps
from workbench.question import MARGINS
from workbench.trial import SIDES, Side

_UNNUMBERED = -1
_BY_STEPS = {steps: margin for margin, steps in MARGINS.items()}


class ImportedVerdict(NamedTuple):
    """One judge's verdict on one task, in one seating and draw."""

    task_id: str
    sample: str | None
    first: Side | None
    """Who sat in seat A. None where the seats are unknown; A then means the baseline."""
    draw: int
    judge: str | None
    margin: str | None
    """A key of `question.MARGINS`, or None for an empty verdict."""
    justification: str
    said: str = ""
    """The verdict in the file's own words, such as `A`."""


def read_verdicts(
    source: Source, options: ReadOptions, campaigns: Sequence[Campaign] = ()
) -> tuple[list[ImportedVerdict], list[Notice]]:
    """Reads a file's verdicts. Given the baseline and the candidate, it leaves out those about other models."""
    table = about_campaigns(read_table(source, options, ("verdict",)), campaigns)
    columns = keyed_columns(Columns(table, options, VERDICT_FIELDS), options, "verdict")
    remarks = RowNotices(table.name)
    for place, record in table.rows if "first" in columns else ():
        if is_blank(columns.get(record, "first")):
            remarks.add("seat_assumed", "`first` is empty, so the baseline was taken to be shown first.", place)
    verdicts = verdicts_of(columns)
    unseated = "first" not in columns and "first" not in options.fields and table.seats_known
    doubts = _seat_doubts(columns, verdicts) if unseated else []
    return verdicts, [*table.notices, *columns.notices, *remarks.notices(), *doubts]


def _seat_doubts(columns: Columns, verdicts: list[ImportedVerdict]) -> list[Notice]:
    """Refuses or warns where a file without `first` may hold both orders, which as draws would cancel to a tie."""
    table = columns.table
    for name in columns.unused():
        if {read_side(row.record.get(name)) for row in table.rows} == set(SIDES):
            raise WorkbenchError(
                "missing_column",
                f"{table.name} has no `first` column, but {name!r} names a side in every row. If it says who sat in "
                + ("position A, give " + field_option("first", column=name))
                + (". If the baseline always did, give " + field_option("first", column="") + " with no column."),
            )
    if "draw" in columns or all(verdict.draw == 1 for verdict in verdicts):
        return []
    message = (
        f"{table.name} has several verdicts for a task and no `first` column, so all were read as repeats with the "
        "baseline in position A. If they are the two orders, the result is wrong: give "
    )
    return [Notice("seat_assumed", message + field_option("first") + ".")]


def keyed_columns(columns: Columns, options: ReadOptions, required: str) -> Columns:
    """Checks for the required column and for a task id. Without ids, rows may name their task by its prompt."""
    columns.check(required)
    if "task_id" not in columns:
        prompt = Columns(columns.table, options, ["prompt"]).by_field.get("prompt")
        if prompt is None:
            raise columns.missing("task_id")
        columns.by_field["prompt"] = prompt
    return columns


def task_of(columns: Columns, row: SourceRow) -> str:
    """Returns a row's task id, or the id derived from its prompt."""
    if "task_id" in columns:
        return columns.name(row, "task_id")
    if is_blank(prompt := columns.get(row.record, "prompt")):
        raise columns.fault(row, "prompt", "it is empty, and there is no task_id to name the task.")
    return derived_id(as_text(prompt))


def verdicts_of(columns: Columns, task_ids: list[str] | None = None) -> list[ImportedVerdict]:
    """Reads each row's verdict. `task_ids` are those of the rows, where the same rows also hold the campaigns."""
    rows = columns.table.rows
    questions: defaultdict[tuple[str | None, ...], list[tuple[ImportedVerdict, str]]] = defaultdict(list)
    for row, task_id in zip(rows, task_ids or (task_of(columns, row) for row in rows), strict=True):
        verdict = _verdict(columns, row, task_id)
        questions[verdict.task_id, verdict.sample, verdict.first, verdict.judge].append((verdict, row.place))
    ordered = sorted(questions, key=lambda key: [part or "" for part in key])
    return [verdict for key in ordered for verdict in _numbered(columns.table.name, questions[key])]


def _verdict(columns: Columns, row: SourceRow, task_id: str) -> ImportedVerdict:
    record = row.record
    first: Side | None = "baseline" if columns.table.seats_known else None
    if not is_blank(seated := columns.get(record, "first")) and (first := read_side(seated)) is None:
        raise columns.fault(
            row, "first", f"{shown(seated)} should be baseline or candidate: whichever was shown first."
        )
    return ImportedVerdict(
        task_id,
        as_name(columns.get(record, "sample")),
        first,
        _draw(columns, row),
        as_name(columns.get(record, "judge")),
        _margin(columns, row, first),
        as_text(columns.get(record, "justification")),
        as_text(columns.get(record, "verdict")).strip(),
    )


def _draw(columns: Columns, row: SourceRow) -> int:
    given = columns.get(row.record, "draw")
    if means_nothing(given):
        return _UNNUMBERED
    if (draw := as_number(given)).is_integer() and 0 <= draw < 1e9:
        return int(draw)
    raise columns.fault(row, "draw", f"{shown(given)} should be a whole number, such as 1.")


def _margin(columns: Columns, row: SourceRow, first: Side | None) -> str | None:
    value = columns.get(row.record, "verdict")
    if means_nothing(value):
        return None
    choice = read_choice(value)
    if choice is None:
        raise columns.fault(
            row, "verdict", f"{shown(value)} is no verdict. Write A, B, one of {', '.join(MARGINS)}, or nothing."
        )
    steps = read_steps(columns, row, choice)
    return _BY_STEPS[steps if choice.winner in ("A", first or "baseline") else -steps]


def _numbered(name: str, answers: list[tuple[ImportedVerdict, str]]) -> list[ImportedVerdict]:
    """Numbers the draws that have no number in the order of their content, so that row order changes nothing."""
    places: dict[int, str] = {}
    for verdict, place in answers:
        if verdict.draw != _UNNUMBERED and places.setdefault(verdict.draw, place) != place:
            raise WorkbenchError(
                "duplicate_verdict",
                f"{name}: {places[verdict.draw]} and {place} are both draw {verdict.draw} of task {verdict.task_id}, "
                "with one judge and order. Remove one, or tell them apart by draw, first or judge.",
            )
    free = (draw for draw in range(1, 2 * len(answers) + 1) if draw not in places)
    verdicts = sorted(
        (verdict for verdict, _ in answers), key=lambda v: (v.draw, v.justification, v.margin or "", v.said)
    )
    return sorted((v._replace(draw=next(free)) if v.draw == _UNNUMBERED else v for v in verdicts), key=lambda v: v.draw)
