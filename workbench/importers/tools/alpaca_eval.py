"""Converts AlpacaEval's model outputs and annotations."""

from workbench.importers.table import Record, SourceRow, SourceTable
from workbench.importers.values import as_number, means_nothing, shown

TOOL = "AlpacaEval"
_DRAWS = (0, 1.5)


def convert(table: SourceTable) -> SourceTable | None:
    columns = set(table.columns)
    if {"instruction", "output_1", "output_2", "preference"} <= columns and columns & {"annotator", "generator_1"}:
        rows = [SourceRow(row.place, _annotation(table, row)) for row in table.rows]
        return SourceTable(table.name, f"{TOOL} annotations", rows, seats_known=False)
    if {"instruction", "output", "generator"} <= columns:
        return SourceTable(table.name, f"{TOOL} outputs", table.rewritten(_categorised))
    return None


def _categorised(record: Record) -> Record:
    return {"category": record["dataset"]} | record if "dataset" in record else record


def _annotation(table: SourceTable, row: SourceRow) -> Record:
    """Converts an annotation, without the annotator's text. `output_1` is the baseline, whichever seat it had."""
    record = _categorised(row.record)
    kept = ("instruction", "output_1", "generator_1", "output_2", "generator_2", "category", "dataset", "task_id", "id")
    return {name: record[name] for name in kept if name in record} | {
        "verdict": _verdict(table, row),
        "judge": record.get("annotator"),
    }


def _verdict(table: SourceTable, row: SourceRow) -> str | None:
    """Reads a preference from 1 to 2. It says how sure the annotator was, not by how much, so every win is clear."""
    given = row.record.get("preference")
    if means_nothing(given):
        return None
    preference = as_number(given)
    if preference in _DRAWS:
        return "tie"
    if not 1 <= preference <= 2:
        raise table.fault(row.place, "preference", f"{shown(given)} should be from 1 to 2, or 0 for a draw, or empty.")
    return "A" if preference < 1.5 else "B"
