"""Cells in rows, from a CSV file or a sheet: finds the header, and passes over titles, gaps and totals."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from workbench.errors import WorkbenchError
from workbench.importers.fields import ALL_FIELDS, folded, names_of, words
from workbench.importers.source import ReadOptions
from workbench.importers.table import Record, Remarks, Table, collect
from workbench.importers.values import as_text, is_blank

HEAD_LINES = 40
_USUAL = names_of(*ALL_FIELDS)
_TOTAL = re.compile(r"(grand |sub)?totals?|sum|average|avg|mean|median|overall", re.IGNORECASE)
_FIGURE = re.compile(r"[\d.,%+\- ]+|=.*")


class Line(NamedTuple):
    number: int
    cells: list[Any]

    @property
    def filled(self) -> list[Any]:
        return [cell for cell in self.cells if not is_blank(cell)]


def known_names(line: Line, options: ReadOptions) -> int:
    """How many of its cells look like the names of fields."""
    named = {folded(part) for column in options.fields.values() for part in (column, column.partition(".")[0])}
    short = {cell for cell in line.cells if isinstance(cell, str) and len(cell) < 60}
    return sum(folded(cell) in _USUAL or folded(cell) in named or _is_sided(cell) for cell in short)


def _is_sided(cell: str) -> bool:
    parts = words(cell)
    return len(parts) == 2 and not {"output", "response", "answer", "score"}.isdisjoint(parts)


def find_header(head: list[Line], options: ReadOptions) -> Line:
    """The first line that is about as wide as the table, unless a later one plainly names the fields."""
    width = max(len(line.filled) for line in head)
    wide = next(line for line in head if len(line.filled) > width / 2)
    best = max(head, key=lambda line: known_names(line, options))
    if known_names(best, options) < 2:
        return wide
    # A line of data can hold words such as `baseline` too, but a header is seldom made of them by less than half.
    return wide if wide.number < best.number and 2 * known_names(wide, options) > len(wide.filled) else best


def read_grid(name: str, format: str, unit: str, lines: Iterable[Line], options: ReadOptions) -> Table:
    remarks = Remarks(name)
    rows = collect(name, _records(name, unit, (line for line in lines if line.filled), options, remarks))
    return Table(name, format, rows, remarks.notices())


def _records(
    name: str, unit: str, lines: Iterator[Line], options: ReadOptions, remarks: Remarks
) -> Iterator[tuple[str, Record]]:
    head = list(islice(lines, HEAD_LINES))
    if not head:
        return
    header = find_header(head, options)
    columns = _column_names(header)
    unnamed = {column for column, cell in zip(columns, header.cells, strict=True) if is_blank(cell)}
    for line in chain(head, lines):
        place = f"{unit} {line.number}"
        if line.number < header.number:
            remarks.add("rows_skipped", "passed over as a title above the header.", place)
        elif line.cells == header.cells:
            continue
        elif len(header.filled) > 1 and _is_no_data(line):
            remarks.add("rows_skipped", "passed over as a comment or a total.", place)
        elif not all(map(is_blank, line.cells[len(columns) :])):
            raise WorkbenchError(
                "bad_row",
                f"{name}, {place} has {len(line.cells)} cells, but the header on {unit} {header.number} has "
                f"{len(columns)}. Put double quotes around any text or number that holds the separator.",
            )
        else:
            cells = zip(columns, line.cells, strict=False)
            yield place, {column: cell for column, cell in cells if column not in unnamed or not is_blank(cell)}


def _column_names(header: Line) -> list[str]:
    """A repeated name is numbered, as in `Score`, `Score (2)`."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header.cells, 1):
        name = unique = as_text(cell).strip().lstrip("\ufeff") or f"column {position}"
        copies = 1
        while unique in names:
            copies += 1
            unique = f"{name} ({copies})"
        names[unique] = None
    return list(names)


def _is_no_data(line: Line) -> bool:
    first, *rest = filled = line.filled
    if not isinstance(first, str):
        return False
    if first.startswith("# ") and not rest:
        return True
    return (
        _TOTAL.fullmatch(first.strip(" :")) is not None
        and len(filled) < len(line.cells)
        and all(_FIGURE.fullmatch(as_text(cell)) for cell in rest)
    )
