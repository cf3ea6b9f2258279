"""Turns the cells of a CSV file or a sheet into records: finds the header, and skips titles, gaps and totals."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from workbench.errors import WorkbenchError
from workbench.importers.fields import ALL_FIELDS, folded, names_of, words
from workbench.importers.source import ReadOptions
from workbench.importers.table import Record, RowNotices, SourceTable, collect
from workbench.importers.values import as_text, is_blank

_HEAD_LINES = 40
_USUAL = names_of(*ALL_FIELDS)
_TOTAL = re.compile(r"(grand |sub)?totals?|sum|average|avg|mean|median|overall", re.IGNORECASE)
_FENCE = re.compile(r"```\w*\s*")
_FIGURE = re.compile(r"[\d.,%+\- ]+|=.*")


class GridLine:
    """One line of cells, with its number in the file."""

    __slots__ = ("after_gap", "cells", "filled", "number")

    def __init__(self, number: int, cells: list[Any]) -> None:
        self.number = number
        self.cells = cells
        self.filled = [cell for cell in cells if not is_blank(cell)]
        self.after_gap = False


def known_names(line: GridLine, options: ReadOptions) -> int:
    """Counts the cells of a line that look like the names of fields."""
    named = {folded(part) for column in options.fields.values() for part in (column, column.partition(".")[0])}
    short = {cell for cell in line.cells if isinstance(cell, str) and len(cell) < 60}
    return sum(folded(cell) in _USUAL or folded(cell) in named or _is_sided(cell) for cell in short)


def _is_sided(cell: str) -> bool:
    """Tells whether a header is like `old output` or `score v2`."""
    parts = words(cell)
    return len(parts) == 2 and not {"output", "response", "answer", "score"}.isdisjoint(parts)


def first_lines(lines: Iterable[GridLine]) -> list[GridLine]:
    """Returns the first lines that are not empty, among which the header is sought."""
    return list(islice((line for line in lines if line.filled), _HEAD_LINES))


def find_header(head: list[GridLine], options: ReadOptions) -> GridLine:
    """Picks the first line that is about as wide as the table, unless a later one plainly names the fields."""
    width = max(len(line.filled) for line in head)
    wide = next(line for line in head if len(line.filled) > width / 2)
    best = max(head, key=lambda line: known_names(line, options))
    if known_names(best, options) < 2:
        return wide
    # A line of data can hold words such as `baseline` too, and a title can hold `Model` and `Version`.
    is_header = known_names(wide, options) > 1 and len(wide.filled) >= len(best.filled)
    return wide if is_header and wide.number < best.number else best


def read_grid(name: str, format: str, unit: str, lines: Iterable[GridLine], options: ReadOptions) -> SourceTable:
    """Reads lines of cells as a table. `unit` is what messages call a line."""
    remarks = RowNotices(name)
    rows = collect(name, _records(name, unit, _with_content(lines), options, remarks))
    return SourceTable(name, format, rows, remarks.notices())


def _with_content(lines: Iterable[GridLine]) -> Iterator[GridLine]:
    """Drops empty lines, and the code fence of a table pasted from a chat."""
    gap = False
    for line in lines:
        if not line.filled:
            gap = True
        elif len(line.cells) > 1 or not _FENCE.fullmatch(as_text(line.cells[0])):
            line.after_gap, gap = gap, False
            yield line


def _records(
    name: str, unit: str, lines: Iterator[GridLine], options: ReadOptions, remarks: RowNotices
) -> Iterator[tuple[str, Record]]:
    head = first_lines(lines)
    if not head:
        return
    header = find_header(head, options)
    columns = _column_names(header)
    unnamed = {column for column, cell in zip(columns, header.cells, strict=True) if is_blank(cell)}
    for line in _above_footnotes(chain(head, lines), header, unit, remarks):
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
            if len(line.cells) < len(header.filled):
                remarks.add("short_rows", "there are fewer cells than the header has; the rest are missing.", place)
            cells = zip(columns, line.cells, strict=False)
            yield place, {column: cell for column, cell in cells if column not in unnamed or not is_blank(cell)}


def _above_footnotes(lines: Iterator[GridLine], header: GridLine, unit: str, remarks: RowNotices) -> Iterator[GridLine]:
    """Drops lone cells that end the table after an empty line: notes such as `Exported on 3 May`."""
    held: list[GridLine] = []
    for line in lines:
        if (held or line.after_gap) and line.number > header.number and len(line.filled) == 1 < len(header.filled):
            held.append(line)
        else:
            yield from (*held, line)
            held.clear()
    for line in held:
        remarks.add("rows_skipped", "passed over as a note below the table.", f"{unit} {line.number}")


def _column_names(header: GridLine) -> list[str]:
    """Names the columns, and numbers a repeated name, as in `Score`, `Score (2)`."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header.cells, 1):
        name = unique = as_text(cell).strip().lstrip("\ufeff") or f"column {position}"
        copies = 1
        while unique in names:
            copies += 1
            unique = f"{name} ({copies})"
        names[unique] = None
    return list(names)


def _is_no_data(line: GridLine) -> bool:
    """Tells whether a line is a comment or a total."""
    first, *rest = filled = line.filled
    if not isinstance(first, str):
        return False
    if first.startswith("# ") and not rest and "\n" not in first:
        return True
    return (
        _TOTAL.fullmatch(first.strip(" :")) is not None
        and len(filled) < len(line.cells)
        and all(_FIGURE.fullmatch(as_text(cell)) for cell in rest)
    )
