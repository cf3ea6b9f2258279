"""Other tools' files, known by their content. Each module rewrites one tool's records with the standard fields."""

from typing import Any

from workbench.errors import WorkbenchError
from workbench.importers.formats import inspect_log
from workbench.importers.table import Table


def convert_document(name: str, document: Any) -> Table | None:
    return None


def convert_table(table: Table) -> Table:
    return table
