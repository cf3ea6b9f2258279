"""Recognises other tools' files by their content. Each module rewrites one tool's records with our fields."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from workbench.errors import WorkbenchError
from workbench.importers import limits
from workbench.importers.table import SourceTable
from workbench.importers.tools import alpaca_eval, arena_hard, chat_log, inspect_log, promptfoo, promptfoo_csv

_TABLE_FORMATS = (promptfoo, promptfoo_csv, arena_hard, alpaca_eval, chat_log)


def convert_document(name: str, document: Any) -> SourceTable | None:
    """Converts a whole run that a known tool wrote as one JSON object. Returns None for any other document."""
    for module in (promptfoo, inspect_log):
        if isinstance(document, dict) and module.is_document(document):
            with _as_written_by(module.TOOL, name):
                table: SourceTable = module.read_document(name, document)
            return table
    return None


def convert_table(table: SourceTable) -> SourceTable:
    """Converts a table that a known tool wrote, and returns any other as it is."""
    for module in _TABLE_FORMATS:
        with _as_written_by(module.TOOL, table.name):
            converted: SourceTable | None = module.convert(table)
        if converted:
            return replace(converted, notices=table.notices + converted.notices)
    return table


@contextmanager
def _as_written_by(tool: str, name: str) -> Iterator[None]:
    """Turns a converter's crash on an edited or newer layout into an error for the user."""
    try:
        yield
    except RecursionError:
        raise limits.too_deep(name) from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise WorkbenchError(
            "unreadable_file",
            f"{name} looks like a file of {tool}, but its layout differs ({type(error).__name__}: {error}). "
            "Export it again, or write a table with the columns task_id, prompt and output.",
        ) from None
