"""Reads Inspect AI's logs: `.eval` archives and JSON."""

import json
import sys
import zlib
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from workbench.errors import Notice, WorkbenchError
from workbench.importers import limits
from workbench.importers.fields import field_option
from workbench.importers.files import SourceFile
from workbench.importers.table import Record, SourceTable, collect

TOOL = "Inspect AI"
_HEADERS = ("header.json", "_journal/start.json")
_LETTERS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_ATTACHMENT = "attachment://"


def is_archive(members: Collection[str]) -> bool:
    return _HEADERS[1] in members or (_HEADERS[0] in members and any(m.startswith("samples/") for m in members))


def is_document(document: Record) -> bool:
    return isinstance(document.get("eval"), dict) and "model" in document["eval"]


def read_archive(file: SourceFile) -> SourceTable:
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile

    try:
        with file.open() as stream, zipfile.ZipFile(stream) as archive:
            members = dict.fromkeys(archive.namelist())  # a sample that was retried is written again under its name
            header = json.loads(archive.read(next(name for name in _HEADERS if name in members)))
            names = [name for name in members if name.startswith("samples/") and name.endswith(".json")]
            return _table(file.name, header, (json.loads(archive.read(name)) for name in names))
    except RecursionError:
        raise limits.too_deep(file.name) from None
    except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise file.damaged("an Inspect log", error) from None
    except (KeyError, TypeError, AttributeError) as error:
        raise file.damaged("an Inspect log", f"unexpected layout: {error}") from None


def read_document(name: str, document: Record) -> SourceTable:
    return _table(name, document, document.get("samples") or [])


def _table(name: str, header: Record, samples: Iterable[Record]) -> SourceTable:
    model = header["eval"]["model"]
    rows = collect(name, ((f"sample {s['id']}, epoch {s.get('epoch', 1)}", _record(s, model)) for s in samples))
    if not rows:
        raise WorkbenchError("empty_file", f"{name} is an Inspect log with no samples. Run it with log_samples on.")
    notices = []
    if (status := header.get("status", "started")) != "success":
        notices.append(Notice("unfinished_log", f"{name}: the run's status is {status!r}, so samples may be missing."))
    found = dict.fromkeys(scorer for row in rows for scorer in row.record["scores"])
    declared = [scorer["name"] for scorer in header["eval"].get("scorers") or [] if scorer["name"] in found]
    scorers = list(dict.fromkeys([*declared, *found]))
    if len(scorers) > 1:
        message = f"{name} has the scorers {', '.join(scorers)}. The score is that of {scorers[0]} unless you give"
        notices.append(
            Notice("several_scorers", f"{message} " + field_option("score", column=f"scores.{scorers[1]}") + ".")
        )
    epochs = Counter(row.record["sample"] for row in rows)
    for _, record in rows:
        first = record["scores"].get(scorers[0]) if scorers else None
        record["score"] = first if isinstance(first, int | float) else None
        if len(epochs) == 1:
            del record["sample"]
    return SourceTable(name, TOOL, rows, notices, only_parts=frozenset({"system", "tool_calls"}))


def _record(sample: Record, model: str) -> Record:
    attachments = sample.get("attachments") or {}
    messages = _resolved(sample.get("messages") or [], attachments)
    given = _resolved(sample["input"], attachments)
    metadata, target = sample.get("metadata") or {}, sample.get("target")
    record = {
        "task_id": sample["id"],
        "sample": sample.get("epoch", 1),
        "reference": "\n".join(target) if isinstance(target, list) else target,
        "category": metadata.get("category"),
        "model": model,
        "failed": bool(sample.get("error")),
        "error": (sample.get("error") or {}).get("message"),
        "scores": _scores(sample.get("scores") or {}),
        "metadata": metadata or None,
    }
    if sum(message["role"] == "user" for message in messages) > 1:
        return record | {"prompt": given if isinstance(given, str) else None, "messages": messages}
    choices = _resolved((sample.get("output") or {}).get("choices") or [], attachments)
    return record | _single_turn(given, messages, choices)


def _single_turn(given: Any, messages: list[Record], choices: list[Record]) -> Record:
    """Takes the sample's input as the brief, since the user turn may wrap it in the solver's own template."""
    replies = [message for message in messages if message["role"] == "assistant"]
    final = choices[0]["message"] if choices else replies[-1] if replies else None
    steps = messages[:-1] if messages and messages[-1]["role"] == "assistant" else messages
    history = [message for message in steps if message["role"] != "user" or message["content"] != given]
    system = [message for message in messages if message["role"] == "system"]
    own = messages[max((at for at, message in enumerate(messages) if message["role"] == "user"), default=0) :]
    return {"prompt": given, "output": final, "trace": history or None, "system": system, "tool_calls": own}


def _scores(scores: Record) -> Record:
    """Flattens a sample's scores. A scorer with several values gives `scorer_key` for each."""
    flat: Record = {}
    for scorer, score in scores.items():
        value = score.get("value")
        flat |= {f"{scorer}_{key}": item for key, item in value.items()} if isinstance(value, dict) else {scorer: value}
    return {name: _number(value) for name, value in flat.items()}


def _number(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return float(value)
    except ValueError:
        return _LETTERS.get(value, {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}.get(value.lower(), value))


def _resolved(value: Any, attachments: Record) -> Any:
    """Puts back the long content that Inspect moved to the sample's attachments."""
    if not attachments:
        return value
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return attachments.get(value.removeprefix(_ATTACHMENT), value)
    if isinstance(value, dict):
        return {key: _resolved(item, attachments) for key, item in value.items()}
    return [_resolved(item, attachments) for item in value] if isinstance(value, list) else value
