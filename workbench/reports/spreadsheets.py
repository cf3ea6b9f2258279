"""CSV and Excel files, in which text never becomes a formula and no limit is passed in silence."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from typing import BinaryIO

import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from workbench.errors import WorkbenchError
from workbench.presentation.blocks import Fact
from workbench.presentation.grids import Grid
from workbench.presentation.rows import Cell, Row
from workbench.presentation.shortening import encoded, shortened
from workbench.reports.recognition import WORKBOOK_MARK
from workbench.settings import for_app

CELL_LIMIT = 32_767
"""In UTF-16 units."""
ROW_LIMIT = 1_048_576

_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]")
_WIDE = ("brief", "baseline_text", "candidate_text", "justification", "note")


class _Cells:
    """Fits text into Excel's cells, and counts what it had to shorten."""

    def __init__(self) -> None:
        self.cut = 0

    def fit(self, text: str) -> str:
        if not text.isascii():
            text = encoded(text).decode()
        if len(text) < CELL_LIMIT // 2 or len(units := text.encode("utf-16-le")) < 2 * CELL_LIMIT:
            return text
        self.cut += 1
        return shortened(text, len(units[: 2 * (CELL_LIMIT - 100)].decode("utf-16-le", "ignore")))


def write_csv(rows: Iterable[Row], file: BinaryIO) -> None:
    cells = _Cells()

    def cell(value: Cell) -> Cell:
        if not isinstance(value, str):
            return value
        return cells.fit(f"'{value}" if _FORMULA.match(value) else value)

    # Without the byte order mark, Excel reads UTF-8 in the system's old encoding.
    stream = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    try:
        writer = csv.writer(stream)
        for number, row in enumerate(rows, 2):
            if number == 2:
                writer.writerow(row)
            if number > ROW_LIMIT:
                message = f"Excel opens only {ROW_LIMIT:,} rows of a CSV file, and this has more. Write an .xlsx file."
                raise WorkbenchError("too_large", message)
            writer.writerow(map(cell, row.values()))
    finally:
        stream.detach()


class _Workbook:
    """Fills a workbook with grids, and notes on its first sheet what did not fit."""

    def __init__(self, book: xlsxwriter.Workbook) -> None:
        self._book = book
        self._cells = _Cells()
        self._notes: list[str] = []
        self._bold = book.add_format({"bold": True, "valign": "top"})
        self._wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        self._summary = book.add_worksheet("Summary")

    def add(self, grid: Grid) -> None:
        rows = iter(grid.rows)
        for part in count(1):
            if (first := next(rows, None)) is None:
                if part == 1:
                    self._notes.append(f"There are no {grid.title.lower()}.")
                    self._book.add_worksheet(grid.title)
                return
            title = grid.title if part == 1 else f"{grid.title} {part}"
            if part > 1:
                self._notes.append(f"A sheet holds {ROW_LIMIT:,} rows, so the {grid.title.lower()} go on in {title}.")
            self._sheet(title, list(first), (row.values() for row in chain([first], islice(rows, ROW_LIMIT - 2))))

    def _sheet(self, title: str, columns: Sequence[str], rows: Iterable[Iterable[Cell]]) -> None:
        sheet, last = self._book.add_worksheet(title), 0
        sheet.freeze_panes(1, 1)
        for column, name in enumerate(columns):
            sheet.set_column(column, column, 60 if name in _WIDE else max(len(name) + 4, 14))
            sheet.write_string(0, column, name, self._bold)
        for last, row in enumerate(rows, 1):
            for column, value in enumerate(row):
                self._write(sheet, last, column, value)
        sheet.autofilter(0, 0, last, len(columns) - 1)

    def _write(self, sheet: Worksheet, row: int, column: int, value: Cell, style: Format | None = None) -> None:
        if isinstance(value, str):
            sheet.write_string(row, column, self._cells.fit(value), style)
        elif value is not None:
            sheet.write(row, column, value)

    def summarise(self, rows: Iterable[Fact]) -> None:
        if self._cells.cut:
            self._notes.append(
                f"A cell holds {CELL_LIMIT:,} characters. Longer texts ({self._cells.cut:,}) are shortened, and say so "
                "at their end."
            )
        self._summary.set_column(0, 0, 36)
        self._summary.set_column(1, 1, 110)
        for number, (label, text) in enumerate([*rows, *(("This workbook", note) for note in self._notes)]):
            self._write(self._summary, number, 0, label, self._bold)
            self._write(self._summary, number, 1, for_app(text), self._wrapped)


def write_excel(grids: Iterable[Grid], summary: Iterable[Fact], file: BinaryIO) -> None:
    try:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            book.set_properties({"comments": WORKBOOK_MARK})
            workbook = _Workbook(book)
            for grid in grids:
                workbook.add(grid)
            workbook.summarise(summary)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None  # the OSError that it wraps, such as a full disk
