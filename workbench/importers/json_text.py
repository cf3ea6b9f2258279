"""Reads JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

from workbench.errors import Notice, WorkbenchError, some
from workbench.importers import limits
from workbench.importers.fields import folded, holds, names_of
from workbench.importers.files import may_exceed_rows
from workbench.importers.source import ReadOptions
from workbench.importers.table import Record, SourceTable, collect, numbered
from workbench.importers.tools import convert_document
from workbench.importers.values import is_records
from workbench.importers.visible_text import is_conversation, is_record_list

_SPACE = re.compile(r"(?:[\s\ufeff\x1a]|```\w*)*+")
_OF_A_ROW = names_of("task_id", "prompt", "output", "messages", "verdict", "winner")
_USUAL_LISTS = ("data", "rows", "records", "results", "items", "submissions", "samples", "examples", "tasks")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    """Builds an object, and refuses a key that is given twice with different values."""
    record = dict(pairs)
    if len(record) < len(pairs):
        for key, value in pairs:
            if value != record[key]:
                raise ValueError(f"the field {key!r} is given twice")
    return record


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeats)


def read_json(name: str, text: IO[str], options: ReadOptions) -> SourceTable:
    if may_exceed_rows(text):
        limits.check_rows(name, sum(line.startswith(('{"', "[{")) for line in text))
        text.seek(0)
    values = _values(name, text)
    first = list(islice(values, 2))
    if len(first) != 1:
        return _table(name, "JSONL", chain(first, values))
    place, document = first[0]
    if converted := convert_document(name, document, options):
        return converted
    table = _table(name, "JSON", _records(place, document, options))
    if isinstance(document, dict) and len(usual := _usual_lists(document)) == 1:
        others = [
            repr(key)
            for key, value in document.items()
            if key not in usual and is_record_list(value) and holds(value[0], _OF_A_ROW)
        ]
        if others and table.rows and table.rows[0].place != place:
            message = f"{name}: the cases were read from {usual[0]!r}. Those in {some(others)} were not."
            table.notices.append(Notice("nested_cases", message))
    return table


def _table(name: str, format: str, values: Iterable[tuple[str, Any]]) -> SourceTable:
    records = ((place, {"messages": value} if is_conversation(value) else value) for place, value in values)
    return SourceTable(name, format, collect(name, records))


def _values(name: str, text: IO[str]) -> Iterator[tuple[str, Any]]:
    """Yields the values line by line, and from the first line that is no whole value on, as indented JSON."""
    for number, line in enumerate(text, 1):
        line = line.lstrip("\ufeff")
        if not line.strip() or line.startswith(("#", "//", "```")):
            continue
        try:
            value = _DECODER.decode(line.rstrip().removesuffix(","))
        except (ValueError, RecursionError):
            yield from _indented(name, line + text.read(), number)
            return
        yield f"line {number}", value


def _indented(name: str, text: str, line: int) -> Iterator[tuple[str, Any]]:
    end = counted = 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise limits.too_deep(f"{name}, line {line}") from None
        except json.JSONDecodeError as error:
            found = line + text.count("\n", start, error.pos)
            # A record cut short is noticed only on the next line, but the line to mend is its own.
            own_line = found == line + 1 and text.startswith('{"', start)
            place = f"line {line}" if own_line else f"line {found}, column {error.colno}"
            raise _not_json(name, place, error.msg.removesuffix(" at")) from None
        except ValueError as error:
            raise _not_json(name, f"line {line}", str(error)) from None
        yield f"line {line}", value


def _not_json(name: str, place: str, cause: str) -> WorkbenchError:
    return WorkbenchError("bad_json", f"{name}, {place}: this is not valid JSON ({cause}). Mend or remove the record.")


def _records(place: str, document: Any, options: ReadOptions) -> list[tuple[str, Any]]:
    """Finds the records of a document: a list, an object around one, records by id, pandas' layouts, or just one."""
    if isinstance(document, list):
        return list(numbered("record", document))
    if not isinstance(document, dict) or not document:
        return [(place, document)]
    named = {folded(column.partition(".")[0]) for column in options.fields.values()}
    fields = [key for key in document if folded(key) in _OF_A_ROW or folded(key) in named]
    if fields and (records := _by_columns(document)):
        return _records(place, records, options)
    columns, data = document.get("columns"), document.get("data")
    if isinstance(columns, list) and isinstance(data, list) and all(isinstance(cells, list) for cells in data):
        return _records(place, [dict(zip(map(str, columns), cells, strict=False)) for cells in data], options)
    if records := _wrapped(document, fields):
        return _records(place, records, options)
    return (not fields and _by_ids(place, document, options)) or [(place, document)]


def _wrapped(document: Record, fields: list[str]) -> list[Record]:
    """Returns the records that an object holds under a key such as `data`, or under `baseline` and `candidate`."""
    lists = {key: value for key, value in document.items() if is_record_list(value)}
    if lists.keys() == {"baseline", "candidate"}:
        return [row | {"version": side} for side, rows in lists.items() for row in rows]
    usual = _usual_lists(document)
    one_row = holds(fields - lists.keys(), names_of("output", "messages", "verdict"))
    if one_row or not (len(usual) == 1 or (len(lists) == 1 and set(fields) <= set(lists))):
        return []
    model = {"model": document["model"]} if isinstance(document.get("model"), str) else {}
    return [model | record for record in lists[(usual or list(lists))[0]]]


def _usual_lists(document: Record) -> list[str]:
    return [key for key in _USUAL_LISTS if is_record_list(document.get(key))]


def _by_ids(place: str, document: Record, options: ReadOptions) -> list[tuple[str, Any]]:
    """Reads an object of objects as records by their ids, unless it is only one more wrapper around a list."""
    if not all(isinstance(value, dict) for value in document.values()):
        return []
    inner = next(iter(document.values()))
    if len(document) == 1 and not holds(inner, _OF_A_ROW) and any(map(is_records, inner.values())):
        return _records(place, inner, options)
    ids = names_of("task_id")
    return [
        (f"record {key!r}", record if holds(record, ids) else {"task_id": key} | record)
        for key, record in document.items()
    ]


def _by_columns(document: Record) -> list[Record]:
    """Reads `{"prompt": [...], "output": [...]}`, also with each column keyed by row, as pandas writes it."""
    columns = list(document.values())
    if len(columns) < 2 or any(map(is_conversation, columns)):
        return []
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return [dict(zip(document, cells, strict=True)) for cells in zip(*columns, strict=True)]
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return [{name: column[key] for name, column in document.items()} for key in columns[0]]
    return []
