"""Reads CSV and TSV, with whichever separator the header uses."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, TYPE_CHECKING, Literal

from workbench.errors import WorkbenchError
from workbench.importers import limits
from workbench.importers.files import may_exceed_rows
from workbench.importers.grid import GridLine, find_header, first_lines, known_names, read_grid
from workbench.importers.source import ReadOptions
from workbench.importers.table import SourceTable

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ",;\t|"
_BINARY = re.compile(r"[\x00-\x08]")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)


def read_delimited(name: str, text: IO[str], options: ReadOptions) -> SourceTable:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))
    sample = text.read(2**18)
    if _BINARY.search(sample[:200].partition("\n")[0]) or sample.startswith("%PDF"):
        raise WorkbenchError(
            "unreadable_file", f"{name} is not a table. Give CSV, TSV, Excel, JSON, JSONL, Parquet or an Inspect log."
        )
    hint = _EXCEL_HINT.match(sample)
    separator = hint[1] if hint else max(_SEPARATORS, key=lambda mark: _fit(sample, mark, options))
    # Where the header is typed as `id, prompt`, the space after a separator belongs to no cell.
    later = find_header(head, options).cells[1:] if (head := _head(sample, separator)) else []
    spaced = bool(later) and all(cell.startswith(" ") for cell in later)

    def reader(source: IO[str], quoting: Literal[0, 3] = csv.QUOTE_MINIMAL) -> "Reader":
        source.seek(0)
        return csv.reader(source, delimiter=separator, skipinitialspace=spaced, strict=True, quoting=quoting)

    def read(source: IO[str], quoting: Literal[0, 3] = csv.QUOTE_MINIMAL) -> SourceTable:
        lines = islice(_lines(name, reader(source, quoting)), bool(hint), None)
        return read_grid(name, "TSV" if separator == "\t" else "CSV", "line", lines, options)

    if may_exceed_rows(text):
        with suppress(csv.Error):  # reported below, with its line
            limits.check_rows(name, sum(map(any, reader(text))) - 1 - bool(hint))
    try:
        return read(text)
    except WorkbenchError as error:
        if error.code != "bad_quotes":
            raise
        try:
            return read(_without_spaces_after_quotes(text, separator))
        except WorkbenchError as second:
            if separator != "\t":
                raise
            try:
                return read(text, csv.QUOTE_NONE)  # many programs write TSV with no quoting at all
            except WorkbenchError:
                raise second from None


def _without_spaces_after_quotes(text: IO[str], separator: str) -> IO[str]:
    """Removes the spaces that a hand leaves between a cell's closing quote and the cell's end."""
    text.seek(0)
    mark = re.escape(separator)
    quoted = re.compile(rf'(?<![^{mark}\r\n])( *+"(?:[^"]++|"")*+") *+(?![^{mark}\r\n])')
    return io.StringIO(quoted.sub(r"\1", text.read()))


def _lines(name: str, reader: "Reader") -> Iterator[GridLine]:
    start = 1
    try:
        for cells in reader:
            yield GridLine(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise WorkbenchError(
            "bad_quotes",
            f"{name}, line {start}: a quoted cell does not end properly ({error}). Close its quotes, and write any "
            'quote inside it twice (""). The file may also have been cut short.',
        ) from None


def _head(sample: str, separator: str) -> list[GridLine]:
    return first_lines(_lines("", csv.reader(io.StringIO(sample), delimiter=separator)))


def _fit(sample: str, separator: str, options: ReadOptions) -> tuple[int, int]:
    """Rates a separator by the field names that it finds in the header, then by the lines of the header's width."""
    head = _head(sample, separator)
    if not head:
        return 0, 0
    header = find_header(head, options)
    width = len(header.cells)
    return known_names(header, options), sum(len(line.cells) == width for line in head) if width > 1 else 0
