"""Reads Inspect AI's logs: `.eval` archives and JSON."""

import json
import sys
import zlib
from collections.abc import Collection, Iterable
from typing import Any

from workbench.errors import Notice, WorkbenchError
from workbench.importers import limits
from workbench.importers.files import SourceFile
from workbench.importers.table import Record, SourceTable, collect
from workbench.importers.tools.common import as_brief, choose_score, drop_lone_sample, system_turns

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
    notices += choose_score(name, rows, (scorer["name"] for scorer in header["eval"].get("scorers") or []))
    drop_lone_sample(rows)
    return SourceTable(name, TOOL, rows, notices, unkept=frozenset({"system", "tool_calls"}))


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
    return record | _work(sample, given, messages, attachments)


def _work(sample: Record, given: Any, messages: list[Record], attachments: Record) -> Record:
    """Returns a sample's brief, with any examples and options, and its final answer or its conversation."""
    canned, messages = _without_canned(given, messages)
    options = [f"{_letter(number)}) {choice}" for number, choice in enumerate(sample.get("choices") or [])]
    if sum(message["role"] == "user" for message in messages) > 1:
        brief = as_brief(canned) if canned else given if isinstance(given, str) else None
        return {"prompt": _with_options(brief, options), "messages": messages, "system": system_turns(canned)}
    replies = _resolved((sample.get("output") or {}).get("choices") or [], attachments)
    record = _single_turn(given, messages, replies)
    if canned:
        asked = given[-1:] if isinstance(given, list) else [{"role": "user", "content": given}]
        record |= {"prompt": as_brief([*canned, *asked]), "system": system_turns(canned)}
    if options and isinstance(record["prompt"], list):
        record |= {"prompt": as_brief(given), "system": system_turns(messages or given)}
    return record | {"prompt": _with_options(record["prompt"], options)}


def _letter(number: int) -> str:
    """Labels an option as Inspect does: A to Z, then 1, 2 and so on."""
    return chr(ord("A") + number) if number < 26 else str(number - 25)


def _with_options(brief: Any, options: list[str]) -> Any:
    return "\n".join([f"{brief}\n", *options]) if brief and options else brief


def _without_canned(given: Any, messages: list[Record]) -> tuple[list[Record], list[Record]]:
    """Parts the examples that the model was shown from the turns that follow, which begin with its first question."""
    given = given if isinstance(given, list) else []
    if given and not messages:  # the sample failed before it began
        return _without_canned(given, given)[0], []
    replies = [at for at, message in enumerate(messages) if message["role"] == "assistant"]
    generated = [at for at in replies if messages[at].get("source") == "generate"]
    own = generated or replies[sum(message["role"] == "assistant" for message in given) :] or [len(messages)]
    start = max((at for at, message in enumerate(messages[: own[0]]) if message["role"] == "user"), default=0)
    return (messages[:start], messages[start:]) if replies and replies[0] < start else ([], messages)


def _single_turn(given: Any, messages: list[Record], choices: list[Record]) -> Record:
    """Takes the sample's input as the brief, since the user turn may wrap it in the solver's own template."""
    replies = [message for message in messages if message["role"] == "assistant"]
    final = choices[0]["message"] if choices else replies[-1] if replies else None
    steps = messages[:-1] if messages and messages[-1]["role"] == "assistant" else messages
    history = [message for message in steps if message["role"] != "user" or message["content"] != given]
    parts = {"system": system_turns(messages), "tool_calls": messages}
    return {"prompt": given, "output": final, "trace": history or None} | parts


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
