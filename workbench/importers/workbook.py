"""Excel and OpenDocument workbooks."""

from collections.abc import Collection
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from workbench.errors import Notice, WorkbenchError
from workbench.importers.fields import names_of, words
from workbench.importers.files import File
from workbench.importers.grid import HEAD_LINES, Line, find_header, known_names, read_grid
from workbench.importers.source import ReadOptions
from workbench.importers.table import Row, Table
from workbench.importers.values import as_text

_SIDES = ["baseline", "candidate"]


def read_workbook(file: File, options: ReadOptions, wanted: Collection[str]) -> Table:
    sheets = _sheets(file, options.sheet)
    if len(sheets) > 1 and "output" in wanted and set(_SIDES) <= {name.casefold() for name in sheets}:
        return _both_campaigns(file, sheets, options)
    name = _choose(file, sheets, options, wanted)
    table = read_grid(file.name, "Excel", "row", sheets[name], options)
    if len(sheets) > 1:
        table.notices.append(Notice("sheet_chosen", f"{file.name}: read the sheet {name!r}. --sheet names another."))
    return table


def _sheets(file: File, chosen: str | None) -> dict[str, list[Line]]:
    """The named sheet, or all that are visible and hold something."""
    try:
        with file.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
            found = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = [sheet.name for sheet in found if sheet.visible == SheetVisibleEnum.Visible]
            if chosen is not None:
                names = [_named(file, [sheet.name for sheet in found], chosen)]
            grids = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except CalamineError as error:
        raise file.damaged("a workbook", error) from None
    sheets = {
        name: [line for number, cells in enumerate(grid, 1) if (line := Line(number, list(map(_cell, cells)))).filled]
        for name, grid in grids.items()
    }
    return {name: lines for name, lines in sheets.items() if lines} or {"": []}


def _named(file: File, names: list[str], chosen: str) -> str:
    for key in (str.casefold, lambda name: str(names.index(name) + 1)):
        for name in names:
            if key(name) == chosen.casefold():
                return name
    raise WorkbenchError("unknown_sheet", f"{file.name} has no sheet {chosen!r}. --sheet takes: {', '.join(names)}.")


def _cell(value: Any) -> Any:
    """A workbook keeps every number as a float, though it shows 7.0 as 7."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return int(value)
    return value.replace("\r\n", "\n") if isinstance(value, str) else value


def _choose(file: File, sheets: dict[str, list[Line]], options: ReadOptions, wanted: Collection[str]) -> str:
    if len(sheets) == 1:
        return next(iter(sheets))
    names = names_of(*wanted) | {"".join(words(options.fields[name])) for name in wanted if name in options.fields}
    headers = {name: find_header(list(islice(lines, HEAD_LINES)), options) for name, lines in sheets.items()}
    tables = [name for name, header in headers.items() if known_names(header, options) > 1]
    fitting = [name for name in tables if any("".join(words(as_text(cell))) in names for cell in headers[name].cells)]
    if len(fitting or tables) == 1:
        return (fitting or tables)[0]
    raise WorkbenchError(
        "ambiguous_sheet",
        f"{file.name} has several sheets: {', '.join(fitting or sheets)}. Choose one with --sheet NAME.",
    )


def _both_campaigns(file: File, sheets: dict[str, list[Line]], options: ReadOptions) -> Table:
    tables = {
        name: read_grid(file.name, "Excel", f"sheet {name}, row", lines, options)
        for name, lines in sheets.items()
        if name.casefold() in _SIDES
    }
    rows = [Row(row.place, row.record | {"version": name}) for name, table in tables.items() for row in table.rows]
    return Table(file.name, "Excel", rows, [notice for table in tables.values() for notice in table.notices])
