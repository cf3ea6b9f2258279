"""Converts DeepEval's test runs."""

import re
from typing import Any

from workbench.errors import WorkbenchError
from workbench.importers.table import Record, SourceRow, SourceTable, collect, numbered
from workbench.importers.tools.common import choose_score
from workbench.importers.values import as_name, as_text

TOOL = "DeepEval"
_LISTS = ("testCases", "conversationalTestCases")
_NUMBERED = re.compile(r"(conversational_)?test_case_\d+")


def is_document(document: Record) -> bool:
    if isinstance(document.get("testRunData"), dict) or _LISTS[1] in document:
        return True
    match document.get(_LISTS[0]):
        case [{"metricsData": _} | {"metricsMetadata": _}, *_]:
            return True
    return False


def read_document(name: str, document: Record) -> SourceTable:
    run = document.get("testRunData") or document
    cases = [case for key in _LISTS for case in run.get(key) or []]
    model = (run.get("hyperparameters") or {}).get("model")
    rows = collect(name, numbered("test case", (_record(case, model) for case in cases)))
    if not rows:
        raise WorkbenchError("empty_file", f"{name} is a DeepEval run with no test cases. Give another run's file.")
    if _names_are_ids(rows):
        for _, record in rows:
            record["task_id"] = record.pop("name")
    return SourceTable(name, TOOL, rows, choose_score(name, rows))


def _names_are_ids(rows: list[SourceRow]) -> bool:
    """Names that only count the cases would pair the wrong ones once a case is added, so inputs are preferred."""
    names = [as_name(row.record.get("name")) or "" for row in rows]
    if not all(names) or len(set(names)) < len(names):
        return False
    openings = {as_text(record.get("input") or record.get("messages", [])[:1]) for _, record in rows}
    return len(openings) < len(rows) or not any(map(_NUMBERED.fullmatch, names))


def _record(case: Record, model: Any) -> Record:
    """Converts a case. Most of its fields, such as `actualOutput`, have names that are known as they are."""
    metrics = case.get("metricsData") or case.get("metricsMetadata") or []
    record = {key: value for key, value in case.items() if key != "turns" and value is not None}
    record |= {
        "model": model,
        "scores": {as_name(one.get("name") or one.get("metric")) or "unnamed": one.get("score") for one in metrics},
    }
    if turns := case.get("turns"):
        passages = [passage for turn in turns for passage in turn.get("retrievalContext") or []]
        record |= {
            "messages": [message for turn in turns for message in _messages(turn)],
            "retrievalContext": passages or None,
            "expectedOutput": case.get("expectedOutcome"),
        }
    return record


def _messages(turn: Record) -> list[Record]:
    role = turn.get("role", "assistant")
    asked = [] if "role" in turn else [{"role": "user", "content": turn["input"]}]
    calls = [{"role": role, "tool_calls": turn["toolsCalled"]}] if turn.get("toolsCalled") else []
    return [*asked, *calls, {"role": role, "content": turn.get("content", turn.get("actualOutput"))}]
