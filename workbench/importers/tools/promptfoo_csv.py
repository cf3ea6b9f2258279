"""Converts promptfoo's CSV: the variables, then a group of columns for each provider and prompt."""

import re

from workbench.importers.table import Record, SourceRow, SourceTable
from workbench.importers.tools.promptfoo import NO_ASSERTIONS, PromptfooResult, assemble, model_name
from workbench.importers.values import as_text, structure

TOOL = "promptfoo"
_OUTPUT_HEADER = re.compile(r"\[([^\]]+)\] (.*)", re.DOTALL)
_COPY = re.compile(r" \(\d+\)$")
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@])")
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")


def convert(table: SourceTable) -> SourceTable | None:
    columns = table.columns
    starts = [at for at, name in enumerate(columns[:-1]) if _OUTPUT_HEADER.match(name) and _is_status(columns[at + 1])]
    if not starts:
        return None
    groups = [columns[start:end] for start, end in zip(starts, [*starts[1:], len(columns)], strict=True)]
    results = [
        _result(test, number, row, columns[: starts[0]], group)
        for test, row in enumerate(table.rows)
        for number, group in enumerate(groups)
    ]
    return assemble(table.name, results)


def _is_status(column: str) -> bool:
    return _COPY.sub("", column) == "Status"


def _result(test: int, number: int, row: SourceRow, leading: list[str], group: list[str]) -> PromptfooResult:
    def text(column: str) -> str:
        return _FORMULA_GUARD.sub("", as_text(row.record.get(column)))

    provider, template = _OUTPUT_HEADER.findall(_COPY.sub("", group[0]))[0]
    variables = {column: text(column) for column in leading if column != "Description"}
    cells = {_COPY.sub("", column): text(column) for column in group[1:]}
    failed = cells["Status"] == "ERROR"
    record: Record = {
        "prompt": _rendered(template, variables),
        "output": None if failed else text(group[0]),
        "score": None if cells.get("Grader Reason") == NO_ASSERTIONS else cells.get("Score"),
        "model": model_name(provider) or provider,
        "failed": failed,
        "error": text(group[0]) if failed else None,
        "namedScores": structure(cells.get("Named Scores")),
        "success": cells["Status"] == "PASS",
    }
    return PromptfooResult(row.place, test, number, record["model"], template, text("Description"), variables, record)


def _rendered(template: str, variables: Record) -> str | None:
    """Fills the variables into a prompt's label, if that is its template and not a name or a file."""
    names = _VARIABLE.findall(template)
    simple = template.count("{") == 2 * len(names) and not re.match(r"\S+\.\w+: ", template)
    if not variables:
        return template
    if names and simple and set(names) <= variables.keys():
        return _VARIABLE.sub(lambda match: variables[match[1]], template)
    return None
