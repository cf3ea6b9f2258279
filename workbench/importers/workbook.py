"""Reads Excel and OpenDocument workbooks."""

from collections.abc import Collection

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from workbench.errors import Notice, WorkbenchError
from workbench.importers.fields import folded, names_of
from workbench.importers.files import SourceFile
from workbench.importers.grid import GridLine, find_header, first_lines, known_names, read_grid
from workbench.importers.source import ReadOptions
from workbench.importers.table import SourceRow, SourceTable
from workbench.importers.values import as_text, is_blank
from workbench.messages import in_app, setting
from workbench.trial import SIDES


def read_workbook(file: SourceFile, options: ReadOptions, wanted: Collection[str]) -> SourceTable:
    sheets = _sheets(file, options.sheet)
    if len(sheets) > 1 and "output" in wanted and set(SIDES) <= {name.casefold() for name in sheets}:
        return _both_campaigns(file, sheets, options)
    name = _choose(file, sheets, options, wanted)
    table = read_grid(file.name, "Excel", "row", sheets[name], options)
    if len(sheets) > 1:
        advice = in_app(setting("sheet") + " names another.", "Name another under How the file is read.")
        table.notices.append(Notice("sheet_chosen", f"{file.name}: read the sheet {name!r}. " + advice))
    return table


def _sheets(file: SourceFile, chosen: str | None) -> dict[str, list[GridLine]]:
    """Reads the named sheet, or all that are visible and hold something."""
    try:
        with file.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
            found = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = [sheet.name for sheet in found if sheet.visible == SheetVisibleEnum.Visible]
            if chosen is not None:
                names = [_named(file, [sheet.name for sheet in found], chosen)]
            grids = {name: _grid(book.get_sheet_by_name(name)) for name in names}
    except CalamineError as error:
        raise file.damaged("a workbook", error) from None
    return {name: lines for name, lines in grids.items() if any(line.filled for line in lines)} or {"": []}


def _grid(sheet: CalamineSheet) -> list[GridLine]:
    cells = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:  # a cell merged downwards is in each of its rows
        for row in cells[top + 1 : bottom + 1]:
            if left < len(row) and not all(map(is_blank, row)):
                row[left] = cells[top][left]
    return [GridLine(number, row) for number, row in enumerate(cells, 1)]


def _named(file: SourceFile, names: list[str], chosen: str) -> str:
    """Finds a sheet by its name in any case, or by its number."""
    for key in (str.casefold, lambda name: str(names.index(name) + 1)):
        for name in names:
            if key(name) == chosen.casefold():
                return name
    known = in_app(setting("sheet") + " takes", "It has") + f": {', '.join(names)}."
    raise WorkbenchError("unknown_sheet", f"{file.name} has no sheet {chosen!r}. " + known)


def _cell(value: object) -> object:
    """Returns a cell as the workbook shows it: 7 for the stored 7.0, and with plain line endings."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return int(value)
    return value.replace("\r\n", "\n") if isinstance(value, str) else value


def _choose(file: SourceFile, sheets: dict[str, list[GridLine]], options: ReadOptions, wanted: Collection[str]) -> str:
    """Picks the one sheet whose header has the wanted fields, and refuses where several could be meant."""
    if len(sheets) == 1:
        return next(iter(sheets))
    names = names_of(*wanted) | {folded(options.fields[name]) for name in wanted if name in options.fields}
    headers = {name: find_header(first_lines(lines), options) for name, lines in sheets.items()}
    tables = [name for name, header in headers.items() if known_names(header, options) > 1]
    fitting = [name for name in tables if any(folded(as_text(cell)) in names for cell in headers[name].cells)]
    if len(fitting or tables) == 1:
        return (fitting or tables)[0]
    advice = in_app("Choose one with " + setting("sheet", "NAME") + ".", "Name one under How the file is read.")
    message = f"{file.name} has several sheets: {', '.join(fitting or sheets)}. "
    raise WorkbenchError("ambiguous_sheet", message + advice)


def _both_campaigns(file: SourceFile, sheets: dict[str, list[GridLine]], options: ReadOptions) -> SourceTable:
    """Joins the sheets named baseline and candidate into one table with a version column."""
    tables = {
        name: read_grid(file.name, "Excel", f"sheet {name}, row", lines, options)
        for name, lines in sheets.items()
        if name.casefold() in SIDES
    }
    rows = [
        SourceRow(row.place, row.record | {"version": name}) for name, table in tables.items() for row in table.rows
    ]
    return SourceTable(file.name, "Excel", rows, [notice for table in tables.values() for notice in table.notices])
