"""Converts the samples that lm-evaluation-harness logs."""

from typing import Any

from workbench.errors import WorkbenchError
from workbench.importers.table import Record, SourceRow, SourceTable
from workbench.importers.tools.common import as_brief, choose_score, drop_lone_sample, system_turns
from workbench.importers.values import as_text, is_number, structure
from workbench.importers.visible_text import is_conversation

TOOL = "lm-evaluation-harness"


def convert(table: SourceTable) -> SourceTable | None:
    if not {"doc_id", "arguments", "resps"} <= table.rows[0].record.keys():
        return None
    several_filters = len({as_text(row.record.get("filter")) for row in table.rows}) > 1
    rows: dict[tuple[str, int, str], SourceRow] = {}
    for place, record in table.rows:
        prompt = _prompt(record)
        suffix = f"_{record.get('filter')}" if several_filters else ""
        scores = {metric + suffix: record[metric] for metric in _metrics(record)}
        for number, reply in enumerate(_replies(table.name, record), 1):
            new: Record = (
                record | prompt | {"task_id": record["doc_id"], "sample": number, "output": reply, "scores": {}}
            )
            # A document is logged once for each filter, with the same replies and other scores.
            key = (as_text(record["doc_id"]), number, as_text([prompt, reply]))
            rows.setdefault(key, SourceRow(place, new)).record["scores"].update(scores if number == 1 else {})
    converted = list(rows.values())
    drop_lone_sample(converted)
    return SourceTable(table.name, TOOL, converted, choose_score(table.name, converted))


def _metrics(record: Record) -> list[str]:
    names = record.get("metrics") or [
        name for name in record if name not in ("doc_id", "target") and not name.endswith("_hash")
    ]
    return [name for name in names if isinstance(record.get(name), bool) or is_number(record.get(name))]


def _prompt(record: Record) -> Record:
    arguments = structure(record["arguments"])
    given = arguments["gen_args_0"]["arg_0"] if isinstance(arguments, dict) else arguments[0][0]
    if isinstance(given, list) and len(given) == 1 and isinstance(given[0], str):
        given = given[0]
    if is_conversation(messages := structure(given)):
        return {"prompt": as_brief(messages), "system": system_turns(messages)}
    return {"prompt": given}


def _replies(name: str, record: Record) -> list[Any]:
    """Returns the model's whole replies, not what a filter took from them."""
    requests = structure(record["resps"])
    replies = requests[0] if isinstance(requests[0], list) else requests
    if not all(isinstance(reply, str) for reply in replies):
        raise WorkbenchError(
            "missing_column",
            f"{name} holds log-likelihoods, so there is no text to judge. Run a task of the type generate_until.",
        )
    return list(replies)
