"""Converts logs of OpenAI's, Anthropic's and Gemini's APIs, and tables with a row for each turn.

A record with `messages` at its top needs no conversion.
"""

from typing import Any

from workbench.importers.fields import folded, names_of
from workbench.importers.table import Record, SourceRow, SourceTable
from workbench.importers.values import as_name, first_of, is_blank, without

TOOL = "a chat API"
_REQUEST_KEYS = ("request", "body", "params")
_SYSTEM_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")
_CONVERSATION_IDS = ("taskid", "conversationid", "sessionid", "threadid", "chatid", "id")


def convert(table: SourceTable) -> SourceTable | None:
    first = table.rows[0].record
    if _request(first) or _is_batch_result(first):
        return SourceTable(table.name, "chat log", table.rewritten(_exchange))
    columns = {folded(column): column for column in table.columns}
    if "contents" in first and names_of("prompt", "messages").isdisjoint(columns) and _asked(first):
        rows = table.rewritten(lambda record: record | {"messages": _asked(record)})
        return SourceTable(table.name, "chat log", rows, unkept=frozenset({"contents"}))
    role = first_of(columns, ("role", "speaker"))
    content = first_of(columns, ("content", "text", "message", "utterance"))
    if role is None or content is None or not names_of("output", "messages").isdisjoint(columns):
        return None
    return _by_turn(table, columns, role, content)


def _request(record: Record) -> Record:
    found = (record.get(key) for key in _REQUEST_KEYS)
    return next((request for request in found if isinstance(request, dict) and _asked(request) is not None), {})


def _asked(request: Record) -> Any:
    """Returns a request's messages, under whichever name its API has for them."""
    match request:
        case {"messages": messages} | {"model": _, "input": messages}:
            return messages
        case {"contents": [{"parts": _}, *_] as contents}:
            return [{"role": "user"} | content for content in contents]
    return None


def _is_batch_result(record: Record) -> bool:
    response, result = record.get("response"), record.get("result")
    return "custom_id" in record and (
        (isinstance(response, dict) and "status_code" in response)
        or (response is None and bool(record.get("error")) and "response" in record)
        or (isinstance(result, dict) and "type" in result)
    )


def _exchange(record: Record) -> Record:
    """Converts a record that holds a request, its reply, or both."""
    request, result = _request(record), record.get("result")
    reply: Any = record.get("response")
    error = record.get("error")
    if isinstance(result, dict) and "type" in result:
        reply = result.get("message")
        error = None if result["type"] == "succeeded" else result.get("error") or result["type"]
    elif isinstance(reply, dict) and "status_code" in reply:
        reply = reply.get("body")
    if isinstance(reply, dict) and reply.get("error"):
        reply, error = None, reply["error"]
    used = {*_REQUEST_KEYS, "response", "result", *(["id"] if "custom_id" in record else [])}
    converted = without(record, *used) | {"error": error}
    if request:
        converted |= {"prompt": _asked(request), "system": first_of(request, _SYSTEM_KEYS)}
    if "response" in record or "result" in record or error:
        converted["output"] = reply
    model = reply.get("model") if isinstance(reply, dict) else None
    return {"model": model or request.get("model")} | converted


def _by_turn(table: SourceTable, columns: dict[str, str], role: str, content: str) -> SourceTable:
    """Gathers rows of turns into conversations. Without a column of ids, the whole file is one conversation."""
    id_column = first_of(columns, _CONVERSATION_IDS)
    ids = {as_name(row.record.get(id_column)) for row in table.rows}
    if id_column == columns.get("id") and len(ids) == len(table.rows):
        id_column = None  # the ids of the messages
    keys = [id_column, *(column for name, column in columns.items() if name in names_of("version", "sample"))]
    order = first_of(columns, ("turn", "turnindex", "turnnumber"))
    rows = table.rows
    if order and all((as_name(row.record.get(order)) or "").isdecimal() for row in rows):
        rows = sorted(rows, key=lambda row: float(row.record[order]))
    talks: dict[tuple[str | None, ...], SourceRow] = {}
    for place, record in rows:
        talk = talks.setdefault(
            tuple(as_name(record.get(key or "")) for key in keys), SourceRow(place, {"messages": []})
        )
        talk.record["messages"].append(record | {"role": record.get(role), "content": record.get(content)})
        for column, value in record.items():
            if column in (role, content, order) or is_blank(value) or folded(column) == "id":
                continue
            if talk.record.setdefault(column, value) != value and folded(column) == "score":
                raise table.fault(place, column, "a conversation has one score, and an earlier turn gave another.")
        if id_column:
            talk.record["task_id"] = talk.record.pop(id_column, record.get(id_column))
    return SourceTable(table.name, "chat log", list(talks.values()))
