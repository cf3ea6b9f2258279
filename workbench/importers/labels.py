"""Reads the labels that people gave to duels."""

from pathlib import PurePath
from typing import NamedTuple

from workbench.errors import Notice, WorkbenchError
from workbench.importers.columns import Columns
from workbench.importers.fields import LABEL_FIELDS, field_option
from workbench.importers.reading import read_table
from workbench.importers.source import ReadOptions, Source
from workbench.importers.table import RowNotices, SourceRow
from workbench.importers.values import as_name, as_text, is_set, means_nothing, shown
from workbench.importers.verdicts import keyed_columns, task_of
from workbench.importers.winners import read_choice, read_steps
from workbench.votes import person, unnamed_reviewer


class ImportedLabel(NamedTuple):
    """One reviewer's label for one task."""

    task_id: str
    sample: str | None
    reviewer: str
    steps: int
    """From -3 to 3, in the candidate's favour."""
    both_bad: bool
    note: str


def read_labels(source: Source, options: ReadOptions) -> tuple[list[ImportedLabel], list[Notice]]:
    table = read_table(source, options, ("reviewer", "winner"))
    columns = keyed_columns(Columns(table, options, LABEL_FIELDS), options, "winner")
    remarks = RowNotices(table.name)
    labels, places = [], dict[tuple[str, str | None, str], str]()
    for row in table.rows:
        if means_nothing(columns.get(row.record, "winner")):
            remarks.add("unlabelled_rows", "there is no winner, so no label was taken.", row.place)
            continue
        label = _label(columns, row)
        earlier = places.setdefault((label.task_id, label.sample, person(label.reviewer)), row.place)
        if earlier != row.place:
            raise WorkbenchError(
                "duplicate_label",
                f"{table.name}: {earlier} and {row.place} both label task {label.task_id} for {label.reviewer!r}. "
                "Keep one of them, or give each its own reviewer.",
            )
        labels.append(label)
    if not labels:
        raise WorkbenchError("empty_file", f"{table.name} has no labels. Fill in {columns.by_field['winner']}.")
    notices = [*table.notices, *columns.notices, *remarks.notices()]
    if "reviewer" not in columns:
        message = f"{table.name} names no reviewer, so all its labels count as one person's, "
        message += f"“{labels[0].reviewer}”. If a column names the reviewers, give " + field_option("reviewer") + "."
        notices.append(Notice("one_reviewer", message))
    return sorted(labels, key=lambda label: (label.task_id, label.sample or "", label.reviewer)), notices


def _label(columns: Columns, row: SourceRow) -> ImportedLabel:
    winner = columns.get(row.record, "winner")
    choice = read_choice(winner)
    if choice is None or choice.winner in ("A", "B"):
        why = " A and B are positions, and the file does not say which was where." if choice else ""
        raise columns.fault(row, "winner", f"{shown(winner)} should be baseline, candidate, tie or both_bad.{why}")
    steps = read_steps(columns, row, choice)
    return ImportedLabel(
        task_of(columns, row),
        as_name(columns.get(row.record, "sample")),
        columns.name(row, "reviewer") if "reviewer" in columns else unnamed_reviewer(PurePath(columns.table.name).name),
        steps if choice.winner == "candidate" else -steps,
        choice.both_bad or is_set(columns.get(row.record, "both_bad")),
        as_text(columns.get(row.record, "note")),
    )
