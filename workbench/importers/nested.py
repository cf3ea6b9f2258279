"""Finds the cases of a file that keeps them in lists inside its records, so that all are read and not just one."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from workbench.errors import Notice, count, some
from workbench.importers.fields import folded, holds, names_of
from workbench.importers.source import ReadOptions
from workbench.importers.table import Record, SourceRow, SourceTable
from workbench.importers.visible_text import is_record_list

_DEEPEST = 5
_PROMPTS = names_of("prompt")


class CaseList(NamedTuple):
    """A list of records inside a row."""

    row: SourceRow
    path: str
    cases: list[Record]


def with_nested_cases(table: SourceTable, options: ReadOptions, wanted: Collection[str]) -> SourceTable:
    """Makes a row of each nested case, where the table's own rows have none of the `wanted` fields."""
    named = {folded(options.fields[field].partition(".")[0]) for field in wanted if options.fields.get(field)}
    chosen = _case_lists(table, names_of(*wanted) | named)
    if not chosen or (len(chosen) == len(table.rows) > 1 and all(len(one.cases) == 1 for one in chosen)):
        return table
    paths = list(dict.fromkeys(one.path for one in chosen))
    rows = [row for one in chosen for row in _rows(one, several=len(paths) > 1)]
    message = f"{table.name}: {count(len(rows), 'case')} read from {some([repr(path) for path in paths])}."
    used = {id(one.row) for one in chosen}
    if others := [row.place for row in table.rows if id(row) not in used]:
        message += f" Passed over, with no such list: {some(others, 3)}."
    return replace(table, rows=rows, notices=[*table.notices, Notice("nested_cases", message)])


def _case_lists(table: SourceTable, names: frozenset[str]) -> list[CaseList]:
    """Finds the lists whose records have one of the names or, where the user has yet to name the output, a prompt."""
    if not table.rows or holds(table.columns, names) or _has_two_outputs(table):
        return []
    lists = [found for row in table.rows for found in _lists(row, row.record)]
    chosen = [one for one in lists if holds(one.cases[0], names) and not _is_history(one)]
    if chosen or holds(table.rows[0].record, _PROMPTS | (names_of("task_id") - {"id"})):
        return chosen
    return [one for one in lists if holds(one.cases[0], _PROMPTS)]


def _has_two_outputs(table: SourceTable) -> bool:
    texts = [folded(key) for key, value in table.rows[0].record.items() if isinstance(value, str)]
    return sum(any(word in key for word in ("output", "response", "answer")) for key in texts) > 1


def _is_history(found: CaseList) -> bool:
    """Tells earlier questions and answers, kept beside a row's own question, from cases."""
    return holds(found.row.record, _PROMPTS - {"task"}) and holds(found.cases[0], _PROMPTS)


def _lists(row: SourceRow, value: Any, path: tuple[str, ...] = ()) -> Iterator[CaseList]:
    if isinstance(value, dict) and len(path) < _DEEPEST:
        for key, item in value.items():
            yield from _lists(row, item, (*path, key))
    elif is_record_list(value):
        yield CaseList(row, ".".join(path), value)
        for item in value:  # suites of cases
            yield from _lists(row, item, path)


def _rows(found: CaseList, *, several: bool) -> Iterator[SourceRow]:
    """Yields a list's cases. Under a row with a prompt they are its samples, and under any other, tasks."""
    parent, key = found.row.record, found.path.partition(".")[0]
    samples = holds(parent, _PROMPTS) and not holds(found.cases[0], _PROMPTS)
    kept = names_of("model", "category", "version")
    shared = {name: value for name, value in parent.items() if name != key and (samples or folded(name) in kept)}
    for number, case in enumerate(found.cases, 1):
        marks: Record = {"sample": number} if samples else {}
        # Lists that have tasks in common then become campaigns, and others are read as one.
        marks |= {"version": found.path} if several else {}
        own = {name: value for name, value in case.items() if not samples or folded(name) != "id"}
        yield SourceRow(f"{found.row.place}, {found.path} {number}", shared | marks | own)
