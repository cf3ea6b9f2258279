"""Describes what a source holds without requiring anything of it, for previews and for checking options."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from workbench.errors import WorkbenchError
from workbench.importers.campaign_split import side_by_side
from workbench.importers.columns import Columns, all_columns, check_field_names, find_column, listed
from workbench.importers.fields import FIELDS, WORK_FIELDS, field_option
from workbench.importers.reading import as_folder, default_name, read_table
from workbench.importers.source import ReadOptions, Source
from workbench.importers.table import SourceTable
from workbench.messages import joined
from workbench.trial import SIDES

_ROWS_SHOWN = 5


class Description(NamedTuple):
    """A source's format, columns and first rows, and how its columns would be read."""

    format: str
    columns: list[str]
    """With the dotted paths into nested records."""
    mapping: dict[str, str]
    """The column that each field would be read from."""
    rows: list[dict[str, Any]]


def describe(source: Source, options: ReadOptions) -> Description:
    """Describes a source, even one that `read_campaigns` would refuse for want of a column."""
    table = _table(source, options)
    if table is None:
        return Description("folder", [], {}, [])
    columns = Columns(table, options, FIELDS)
    mapping = dict(columns.by_field)
    with suppress(WorkbenchError):  # only one of the two sides has been named so far
        for side, part in zip(SIDES, side_by_side(columns), strict=False):
            own = part.columns.by_field
            mapping[side] = own.get("output") or own["messages"]
            mapping |= {f"{side}_score": own["score"]} if "score" in own else {}
    return Description(
        "folder" if as_folder(source) else table.format,
        [str(column) for column in all_columns(table)],
        {name: str(mapping[name]) for name in FIELDS if name in mapping},
        [row.record for row in table.rows[:_ROWS_SHOWN]],
    )


def check_fields(sources: Iterable[Source], options: ReadOptions) -> ReadOptions:
    """Refuses a `--field` whose column is in no file of a command, and returns the options to read them with.

    One file alone cannot tell a typo from a column that only the others have, such as the baseline's scores.
    """
    check_field_names(options.fields)
    unfound, seen = {name: column for name, column in options.fields.items() if column}, []
    for source in (*sources, options.tasks):
        if unfound and source is not None and (table := _table(source, options)):
            unfound = {name: column for name, column in unfound.items() if not find_column(table, column)}
            seen.append(f"{table.name} has: {listed(table)}.")
    for name, column in unfound.items():
        message = field_option(name, column=column) + f": no file has a column {column!r}."
        raise WorkbenchError("missing_column", joined(" ", [message, *seen]))
    return replace(options, fields_checked=True)


def _table(source: Source, options: ReadOptions) -> SourceTable | None:
    """Returns a source's table, or None for a folder that has none."""
    if (folder := as_folder(source)) is None:
        return read_table(source, options, WORK_FIELDS)
    from workbench.importers.folder import read_folder

    table = read_folder(folder, default_name(source)).table
    return read_table(table, options, WORK_FIELDS) if table else None
