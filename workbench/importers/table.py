"""Defines the table that every kind of file is read into before its fields are understood."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from workbench.errors import Notice, WorkbenchError, count, some
from workbench.importers import limits
from workbench.importers.values import plain

Record = dict[str, Any]
JUDGED = ("judged baseline", "judged candidate")
"""The columns in which a tool's reader names the two models that a verdict is about."""


class SourceRow(NamedTuple):
    """One record, with its place in the file for messages."""

    place: str
    """`line 3`, `row 3`, `record 3`."""
    record: Record


@dataclass(frozen=True)
class SourceTable:
    """The rows of one source, with the warnings from reading it."""

    name: str
    format: str
    rows: list[SourceRow]
    notices: list[Notice] = field(default_factory=list)
    derived_ids: bool = False
    """A tool's file had no ids, and its reader made them."""
    seats_known: bool = True
    unkept: frozenset[str] = frozenset()
    """Columns that a tool's reader added, which join neither the trace nor the extra fields."""
    only_verdicts: bool = False
    """A tool's file holds verdicts, and not the work that they are about."""

    @cached_property
    def columns(self) -> list[str]:
        return list({column: None for row in self.rows for column in row.record})

    def rewritten(self, rewrite: Callable[[Record], Record]) -> list[SourceRow]:
        """Returns the rows with other records in the same places."""
        return [SourceRow(place, rewrite(record)) for place, record in self.rows]

    def fault(self, place: str, column: str, problem: str, code: str = "bad_row") -> WorkbenchError:
        return WorkbenchError(code, f"{self.name}, {place}, field {column!r}: " + problem)


def numbered(unit: str, values: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    """Gives each value its place, such as `record 3`."""
    return ((f"{unit} {number}", value) for number, value in enumerate(values, 1))


def collect(name: str, records: Iterable[tuple[str, Any]]) -> list[SourceRow]:
    """Makes rows of plain JSON values, and refuses records that are malformed or beyond the limits."""
    rows: list[SourceRow] = []
    for place, value in records:
        try:
            record = plain(value)
        except RecursionError:
            raise limits.too_deep(f"{name}, {place}") from None
        if not isinstance(record, dict):
            raise WorkbenchError(
                "bad_row", f'{name}, {place}: expected a record with named fields, such as {{"task_id": "t1", ...}}.'
            )
        if record:
            rows.append(SourceRow(place, record))
        limits.check_rows(name, len(rows))
    return rows


class RowNotices:
    """Gathers what is said of many rows into one notice for each kind of remark."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._places: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)

    def add(self, code: str, remark: str, place: str) -> None:
        self._places[code, remark][place] = None

    def notices(self) -> list[Notice]:
        return [
            Notice(code, f"{self._name}, {count(len(places), 'row')} ({some(places, 3)}): " + remark)
            for (code, remark), places in self._places.items()
        ]
