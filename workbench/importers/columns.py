"""Works out which column of a table holds which field."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from workbench.campaign import PARTS
from workbench.errors import Notice, WorkbenchError, some
from workbench.importers.fields import ALL_FIELDS, RANKS, choose_in_app, field_option, folded, words
from workbench.importers.source import ReadOptions
from workbench.importers.table import Record, SourceRow, SourceTable
from workbench.importers.values import as_name, structure

ABSENT: Any = object()
ROWS_SEARCHED = 200
_NEVER_LEFT_OUT = ("task_id", "output", "messages", "score", "verdict", "winner", "baseline", "candidate")


class Column(NamedTuple):
    """A column's name, or a dotted path into nested records."""

    path: tuple[str, ...]

    def __str__(self) -> str:
        return ".".join(self.path)

    def get(self, record: Record, default: Any = None) -> Any:
        value = record.get(self.path[0], ABSENT)
        for step in self.path[1:]:
            value = _step(structure(value), step)
        return default if value is ABSENT else value


def _step(value: Any, step: str) -> Any:
    if isinstance(value, dict):
        return value.get(step, ABSENT)
    if isinstance(value, list) and step.removeprefix("-").isdecimal() and -len(value) <= int(step) < len(value):
        return value[int(step)]
    return ABSENT


def _paths(value: Any, path: tuple[str, ...]) -> Iterator[Column]:
    if path:
        yield Column(path)
    if len(path) < 6:
        if isinstance(value, dict):
            for key, item in value.items():
                yield from _paths(item, (*path, key))
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield from _paths(value[0], (*path, "0"))


def all_columns(table: SourceTable) -> list[Column]:
    """Lists the table's own columns, then the dotted paths found in its first rows."""
    nested = (column for row in table.rows[:ROWS_SEARCHED] for column in _paths(row.record, ()))
    return list(dict.fromkeys((*(Column((name,)) for name in table.columns), *nested)))


def find_column(table: SourceTable, name: str) -> Column | None:
    """Finds the column that the user means: as written, in another case, as a dotted path, or by its last step."""
    if name in table.columns:
        return Column((name,))
    alike = [column for column in table.columns if words(column) == words(name) != []]
    if len(alike) == 1:
        return Column((alike[0],))
    dotted = Column(tuple(name.replace("[", ".").replace("]", "").split(".")))
    if dotted.path[0] in table.columns and any(dotted.get(row.record, ABSENT) is not ABSENT for row in table.rows):
        return dotted
    ends = [column for column in all_columns(table) if name in (column.path[-1], str(column))]
    return ends[0] if len(ends) == 1 else None


def listed(table: SourceTable) -> str:
    """Lists a table's columns for a message."""
    return some([str(column)[:80] for column in all_columns(table)], 40)


def check_field_names(fields: Mapping[str, str]) -> None:
    for name in fields:
        if name not in ALL_FIELDS:
            raise WorkbenchError(
                "unknown_field",
                field_option(name, column=fields[name])
                + f": there is no field {name!r}. The form is "
                + field_option("NAME")
                + f", where NAME is one of: {', '.join(ALL_FIELDS)}.",
            )


class Columns:
    """The columns of one table, by field. Faults wait for `check`, so that a mapping can be shown with them."""

    def __init__(self, table: SourceTable, options: ReadOptions, fields: Iterable[str]) -> None:
        self.table = table
        self.notices: list[Notice] = []
        self.faults: dict[str, WorkbenchError] = {}
        fields = [name for name in fields if options.fields.get(name) != ""]  # `--field score=` reads no score
        named = {name: find_column(table, options.fields[name]) for name in fields if name in options.fields}
        self.by_field = {name: column for name, column in named.items() if column}
        self.named = frozenset(self.by_field)
        for name in fields:
            if name not in named:
                self._find_usual(name)
            elif name not in self.by_field:
                self._do_without(name, options)

    def __contains__(self, name: str) -> bool:
        return name in self.by_field

    def get(self, record: Record, name: str, default: Any = None) -> Any:
        column = self.by_field.get(name)
        return column.get(record, default) if column else default

    def name(self, row: SourceRow, name: str) -> str:
        """Returns an id or label, and refuses a row in which it is empty."""
        value = as_name(self.get(row.record, name))
        if value is None:
            raise self.fault(row, name, "it is empty. Fill it in, or remove the row.")
        return value

    def fault(self, row: SourceRow, name: str, problem: str) -> WorkbenchError:
        return self.table.fault(row.place, str(self.by_field.get(name, name)), problem)

    def unused(self) -> list[str]:
        """Lists the columns that are kept as they are: those of no field, and those of a part."""
        used = {column.path[0] for name, column in self.by_field.items() if len(column.path) == 1 and name not in PARTS}
        return [column for column in self.table.columns if column not in used]

    def check(self, *required: str) -> None:
        """Raises the first fault of the mapping, or an error for a required field that has no column."""
        for fault in self.faults.values():
            raise fault
        for name in required:
            if name not in self:
                raise self.missing(name)

    def missing(self, name: str, advice: str = "") -> WorkbenchError:
        """Builds the error for a field that has no column."""
        return WorkbenchError(
            "missing_column",
            f"{self.table.name} has no column for {name!r}. Its columns are: {listed(self.table)}. "
            + choose_in_app("Name the right one with " + field_option(name) + "." + advice),
        )

    def _called(self, names: frozenset[str]) -> list[str]:
        taken = {str(column) for column in self.by_field.values()}
        return [column for column in self.unused() if folded(column) in names and column not in taken]

    def _find_usual(self, name: str) -> None:
        """Maps a field to the column with its best-ranked usual name, and notes any rivals."""
        ranks = [found for rank in RANKS[name] if (found := self._called(rank))]
        if not ranks:
            return
        best = ranks[0]
        if len(best) > 1 and not self._spellings_of_one(best):
            choice = f"{self.table.name}: the {name} could be in any of {', '.join(map(repr, best))}"
            advice = "Choose with " + field_option(name) + "."
            if name in (*_NEVER_LEFT_OUT, "prompt", "reference", "first"):
                self.faults[name] = WorkbenchError("ambiguous_column", f"{choice}. " + choose_in_app(advice))
                return
            self.notices.append(Notice("column_chosen", f"{choice}; {best[0]!r} was read. " + advice))
        elif len(ranks) > 1 and name in ("output", "score") and folded(best[0]) != name:
            message = f"{self.table.name}: the {name} was read from {best[0]!r}, not {ranks[1][0]!r}."
            self.notices.append(Notice("column_chosen", f"{message} To change that, give " + field_option(name) + "."))
        self.by_field[name] = Column((best[0],))

    def _spellings_of_one(self, names: list[str]) -> bool:
        """Merges columns that no record has together, such as `Score` and `score`, and says whether it did."""
        records = [row.record for row in self.table.rows]
        if any(sum(name in record for name in names) > 1 for record in records):
            return False
        for record in records:
            for name in names[1:]:
                if name in record:
                    record[names[0]] = record.pop(name)
        return True

    def _do_without(self, name: str, options: ReadOptions) -> None:
        """Handles a named column that this table lacks: it is a typo, or is meant for another file of the command."""
        wanted = options.fields[name]
        lack = f"{self.table.name} has no column {wanted!r} (" + field_option(name, column=wanted) + ")"
        standard = self._called(RANKS[name][0])
        misspelt = get_close_matches(wanted.casefold(), [str(c).casefold() for c in all_columns(self.table)], 1, 0.8)
        if not options.fields_checked and (misspelt or (not standard and name in _NEVER_LEFT_OUT)):
            self.faults[name] = WorkbenchError("missing_column", lack + f". Its columns are: {listed(self.table)}.")
            return
        self._find_usual(name)
        outcome = f"{str(self.by_field[name])!r} was read instead" if name in self else f"it gives no {name}"
        self.notices.append(Notice("field_not_found", lack + f", so {outcome}."))
