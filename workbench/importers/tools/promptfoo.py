"""Converts promptfoo's results, as JSON or JSONL."""

import re
from collections import Counter
from typing import Any, NamedTuple

from workbench.digest import canonical
from workbench.errors import Notice
from workbench.importers.fields import folded, names_of
from workbench.importers.table import Record, RowNotices, SourceRow, SourceTable, collect, numbered
from workbench.importers.tools.common import drop_lone_sample
from workbench.importers.values import as_name, as_text, derived_id

TOOL = "promptfoo"
NO_ASSERTIONS = "No assertions"
"""The reason given for a test that checks nothing. Its score of 1 is no score."""
_REAL_ERROR = 2
_THOUGHT = re.compile(r"\AThinking: (.*?)\nSignature: \S+", re.DOTALL)


class PromptfooResult(NamedTuple):
    """The result of one provider and prompt on one test."""

    place: str
    test: int
    column: int
    provider: str
    template: str
    description: str | None
    variables: Record
    record: Record
    """The standard fields that need no other row."""


def is_document(document: Record) -> bool:
    results = _results(document)
    return isinstance(results, list) and bool(results) and _is_result(results[0])


def read_document(name: str, document: Record) -> SourceTable:
    return _table(name, collect(name, numbered("result", _results(document))))


def _results(document: Record) -> Any:
    summary = document.get("results")
    return summary.get("results") if isinstance(summary, dict) else summary


def convert(table: SourceTable) -> SourceTable | None:
    return _table(table.name, table.rows) if _is_result(table.rows[0].record) else None


def _is_result(record: Any) -> bool:
    return isinstance(record, dict) and {"provider", "prompt", "vars", "success"} <= record.keys()


def _table(name: str, rows: list[SourceRow]) -> SourceTable:
    return assemble(name, [_result(position, row) for position, row in enumerate(rows)])


def _result(position: int, row: SourceRow) -> PromptfooResult:
    result = row.record
    provider, response, test = result["provider"], result.get("response") or {}, result.get("testCase") or {}
    label = provider.get("label") or model_name(provider["id"]) or provider["id"]
    # `error` is also filled for a failed assertion. Releases before `failureReason` left a real error ungraded.
    ungraded = bool(result.get("error")) and not result.get("gradingResult") and response.get("output") is None
    failed = result.get("failureReason") == _REAL_ERROR or ungraded
    unchecked = (result.get("gradingResult") or {}).get("reason") == NO_ASSERTIONS
    metadata = test.get("metadata") or {}
    record = {
        "prompt": result["prompt"].get("raw"),
        "output": response.get("output"),
        "score": None if unchecked else result.get("score"),
        "model": model_name(provider["id"]) or label,
        "failed": failed,
        "error": result.get("error") if failed else None,
        "category": metadata.get("category"),
        "namedScores": result.get("namedScores") or None,
        "metadata": metadata or None,
        "success": result["success"],
    }
    return PromptfooResult(
        row.place,
        result.get("testIdx", position),
        result.get("promptIdx", 0),
        label,
        result["prompt"].get("label", ""),
        test.get("description"),
        {name: value for name, value in result["vars"].items() if not name.startswith("_")},
        record,
    )


def model_name(provider: str) -> str | None:
    """Returns the model of `openai:chat:MODEL`, or None for a script or an address."""
    kind, _, rest = provider.partition(":")
    if kind in ("file", "exec", "python", "http", "https", "ws", "wss", "webhook"):
        return None
    return rest.removeprefix("chat:").removeprefix("completion:").removeprefix("messages:").removeprefix("responses:")


def assemble(name: str, results: list[PromptfooResult]) -> SourceTable:
    """Builds a table in which each provider and prompt is a campaign, and the repeats of a test are its samples."""
    results = sorted(results, key=lambda result: (result.column, result.test))
    task_ids, derived = _task_ids(results)
    versions = _version_names(results)
    prompts_differ = len({result.template for result in results}) > 1
    seen: Counter[tuple[str, str]] = Counter()
    rows = []
    for result, task_id in zip(results, task_ids, strict=True):
        version = versions[result.column, result.provider, result.template]
        seen[version, task_id] += 1
        record = {"task_id": task_id, "sample": seen[version, task_id], **result.record, "vars": result.variables}
        if len(versions) > 1:
            record["version"] = version
        if result.variables and (prompts_differ or not record["prompt"]):
            record |= {"prompt": _brief(result.variables), "trace": record["prompt"]}
        if isinstance(record["output"], str):
            record["output"] = _THOUGHT.sub(r"<thinking>\1</thinking>", record["output"], count=1)
        for field in ("reference", "category"):
            record[field] = record.get(field) or _variable(result, field)
        rows.append(SourceRow(result.place, record))
    drop_lone_sample(rows)
    notices = _unmarked_reasoning(name, rows)
    if prompts_differ:
        message = f"{name} tries several prompts. They are part of what is compared, so the brief is the variables."
        notices.append(Notice("brief_from_vars", message))
    return SourceTable(name, TOOL, rows, notices, derived)


def _unmarked_reasoning(name: str, rows: list[SourceRow]) -> list[Notice]:
    """Warns of outputs that open with reasoning, whose end promptfoo does not mark for most providers."""
    remarks = RowNotices(name)
    remark = (
        "the output opens with the model's reasoning, which cannot be told from the answer, so the judge would not "
        "be blind. Run promptfoo again with `showThinking: false` in the provider's config."
    )
    for place, record in rows:
        if as_text(record["output"]).startswith("Thinking: "):
            remarks.add("reasoning_in_output", remark, place)
    return remarks.notices()


def _variable(result: PromptfooResult, field: str) -> Any:
    names = names_of(field) - {"target", "topic", "sessionid", "conversationid"}  # these are usually inputs here
    return next((value for name, value in result.variables.items() if folded(name) in names), None)


def _brief(variables: Record) -> str:
    hidden = names_of("task_id", "reference", "category") - {"target", "topic"}
    inputs = {name: value for name, value in variables.items() if folded(name) not in hidden} or variables
    lines = [f"{name}: {as_text(value)}" for name, value in sorted(inputs.items())]
    return "\n\n".join(lines) if len(inputs) > 1 else as_text(*inputs.values())


def _task_ids(results: list[PromptfooResult]) -> tuple[list[str], bool]:
    """Returns each result's task id, and whether the ids had to be derived from the briefs.

    A result's own `id` is new at every run. An id variable or a description serves if no two tests share it.
    """
    tests = [canonical(result.variables) for result in results]
    for candidates in ([_variable(r, "task_id") for r in results], [r.description for r in results]):
        names = [as_name(candidate) or "" for candidate in candidates]
        if all(names) and len(set(zip(names, tests, strict=True))) == len(set(names)):
            return names, False
    briefs = (_brief(r.variables) if r.variables else as_text(r.record["prompt"]) for r in results)
    return list(map(derived_id, briefs)), True


def _version_names(results: list[PromptfooResult]) -> dict[tuple[int, str, str], str]:
    columns = list(dict.fromkeys((result.column, result.provider, result.template) for result in results))
    uses = Counter(provider for _, provider, _ in columns)
    return {
        column: column[1] if uses[column[1]] == 1 else f"{column[1]}-{number}"
        for number, column in enumerate(columns, 1)
    }
