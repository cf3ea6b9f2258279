"""Converts MTRAG's predictions. The turns before a prediction are the benchmark's own, so they are the brief."""

from workbench.importers.table import Record, SourceTable
from workbench.importers.tools.common import as_brief

TOOL = "MTRAG"


def convert(table: SourceTable) -> SourceTable | None:
    match table.rows[0].record:
        case {"task_id": _, "input": [{"speaker": _}, *_], "predictions": [{"text": _}]}:
            return SourceTable(table.name, TOOL, table.rewritten(_task))
    return None


def _task(record: Record) -> Record:
    (prediction,) = record["predictions"]
    return record | {
        "prompt": as_brief(record["input"]),
        "output": prediction["text"],
        "reference": "\n\nOr:\n\n".join(target["text"] for target in record.get("targets") or []),
        "cluster": record.get("conversation_id"),
    }
