"""CSV and TSV, with whichever separator the header uses."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from workbench.errors import WorkbenchError
from workbench.importers import limits
from workbench.importers.grid import HEAD_LINES, Line, find_header, known_names, read_grid
from workbench.importers.source import ReadOptions
from workbench.importers.table import Table

_SEPARATORS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)


def read_delimited(name: str, text: IO[str], options: ReadOptions) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))
    sample = text.read(2**18)
    if "\0" in sample[:200]:
        raise WorkbenchError(
            "unreadable_file", f"{name} is not a table. Give CSV, TSV, Excel, JSON, JSONL, Parquet or an Inspect log."
        )
    hint = _EXCEL_HINT.match(sample)
    separator = hint[1] if hint else max(_SEPARATORS, key=lambda mark: _fit(sample, mark, options))
    # Written by hand, as in `id, "one, two"`: the space after each separator belongs to no cell.
    spaced = any(
        f"{separator} " in line and line.count(separator) == line.count(f"{separator} ")
        for line in _header_text(sample, separator, options)
    )

    def read(**dialect: Any) -> Table:
        text.seek(0)
        lines = _lines(name, text, delimiter=separator, skipinitialspace=spaced, strict=True, **dialect)
        return read_grid(name, "TSV" if separator == "\t" else "CSV", "line", islice(lines, bool(hint), None), options)

    try:
        return read()
    except WorkbenchError as error:
        if separator != "\t" or error.code != "bad_quotes":
            raise
        try:
            return read(quoting=csv.QUOTE_NONE)  # many programs write TSV with no quoting at all
        except WorkbenchError:
            raise error from None


def _lines(name: str, text: Iterable[str], **dialect: Any) -> Iterator[Line]:
    reader = csv.reader(text, **dialect)
    start = 1
    try:
        for cells in reader:
            yield Line(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise WorkbenchError(
            "bad_quotes",
            f"{name}, line {start}: a quoted cell does not end properly ({error}). Close its quotes, and write any "
            'quote inside it twice (""). The file may also have been cut short.',
        ) from None


def _head(sample: str, separator: str) -> list[Line]:
    lines = _lines("", io.StringIO(sample), delimiter=separator)
    return list(islice((line for line in lines if line.filled), HEAD_LINES))


def _fit(sample: str, separator: str, options: ReadOptions) -> tuple[int, int]:
    head = _head(sample, separator)
    if not head:
        return 0, 0
    header = find_header(head, options)
    width = len(header.cells)
    return known_names(header, options), sum(len(line.cells) == width for line in head) if width > 1 else 0


def _header_text(sample: str, separator: str, options: ReadOptions) -> list[str]:
    head = _head(sample, separator)
    return [sample.split("\n")[find_header(head, options).number - 1]] if head else []
