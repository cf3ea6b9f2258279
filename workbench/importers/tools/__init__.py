"""Recognises other tools' files by their content. Each module rewrites one tool's records with our fields."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from workbench.errors import WorkbenchError
from workbench.importers import limits
from workbench.importers.columns import find_column
from workbench.importers.fields import WORK_FIELDS
from workbench.importers.source import ReadOptions
from workbench.importers.table import SourceTable
from workbench.importers.tools import (
    alpaca_eval,
    arena_hard,
    chat_log,
    deepeval,
    fastchat,
    inspect_log,
    llm_comparator,
    lm_eval,
    mt_rag,
    promptfoo,
    promptfoo_csv,
    tau_bench,
)

_DOCUMENT_FORMATS = (promptfoo, inspect_log, deepeval, tau_bench, llm_comparator)
_TABLE_FORMATS = (promptfoo, promptfoo_csv, fastchat, arena_hard, alpaca_eval, lm_eval, tau_bench, mt_rag, chat_log)
_ALSO_BY_HAND = (fastchat, lm_eval, tau_bench, mt_rag)
"""Tables that are read as they stand once the user names the column of their work, as the first release required."""


def convert_document(name: str, document: Any, options: ReadOptions) -> SourceTable | None:
    """Converts a whole run that a known tool wrote as one JSON object. Returns None for any other document."""
    by_hand = options.fields.get("baseline", "").startswith("output_text")
    for module in _DOCUMENT_FORMATS:
        if isinstance(document, dict) and module.is_document(document) and not (by_hand and module is llm_comparator):
            with _as_written_by(module.TOOL, name):
                table: SourceTable = module.read_document(name, document)
            return table
    return None


def convert_table(table: SourceTable, options: ReadOptions) -> SourceTable:
    """Converts a table that a known tool wrote, and returns any other as it is."""
    by_hand = any(find_column(table, options.fields[field]) for field in WORK_FIELDS if options.fields.get(field))
    for module in _TABLE_FORMATS:
        with _as_written_by(module.TOOL, table.name):
            converted: SourceTable | None = None if by_hand and module in _ALSO_BY_HAND else module.convert(table)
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
    except (AttributeError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise WorkbenchError(
            "unreadable_file",
            f"{name} looks like a file of {tool}, but its layout differs ({type(error).__name__}: {error}). "
            "Export it again, or write a table with the columns task_id, prompt and output.",
        ) from None
