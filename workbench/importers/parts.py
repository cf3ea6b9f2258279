"""Reads the parts of a row that a judge sees only on request: instructions, passages, tool calls and a rubric."""

import re
from typing import Any, TypedDict

from workbench.campaign import PARTS, ToolCall, Turn, is_role
from workbench.importers.columns import Columns
from workbench.importers.fields import folded
from workbench.importers.table import SourceRow
from workbench.importers.values import QUOTED, as_text, first_of, is_blank, is_number, means_nothing, structure
from workbench.importers.visible_text import TraceSplitter, is_conversation, without_reasoning

_PASSAGE_KEYS = ("pagecontent", "text", "content", "chunk", "passage", "snippet", "body", "document", "context")
_SOURCE_KEYS = ("title", "source", "docuri", "url", "filename", "docid", "documentid")
_PRINTED_ARRAY = re.compile(rf"\[(?:{QUOTED})(?:\s+(?:{QUOTED}))+\]")
_CRITERION_KEYS = ("criterion", "criteria", "description", "text")


class Parts(TypedDict):
    system: str | None
    context: tuple[str, ...]
    tool_calls: tuple[ToolCall, ...]
    task_rubric: str | None


def read_parts(columns: Columns, row: SourceRow, splitter: TraceSplitter, turns: list[Turn], role: str) -> Parts:
    """Joins the parts in a row's columns to those that `splitter` found in its conversation."""

    def cell(name: str) -> Any:
        value = columns.get(row.record, name)
        if isinstance(value, str) and _PRINTED_ARRAY.fullmatch(value):  # NumPy prints no commas
            value = f"[{','.join(re.findall(QUOTED, value))}]"
        # A number or a truth value under such a name is a count, a score or a flag.
        no_part = means_nothing(value) or is_number(value) or value in (True, False, "True", "False", "true", "false")
        return None if no_part else structure(value)

    calls = splitter.log.calls()
    if not splitter.system and columns.by_field.keys().isdisjoint(PARTS):
        return Parts(system=None, context=(), tool_calls=calls, task_rubric=None)
    # A column beside a conversation that has calls of its own lists the same ones, without their places.
    if cell("tool_calls") and ("tool_calls" in columns.named or not (calls and turns)):
        try:
            calls = _listed_calls(cell("tool_calls"), turns, role) or calls
        except ValueError as error:
            raise columns.fault(row, "tool_calls", str(error)) from None
    given = columns.get(row.record, "system")
    instructions = [_instructions(given if cell("system") else None), *splitter.system]
    return Parts(
        system="\n\n".join(dict.fromkeys(text.strip() for text in instructions if text.strip())) or None,
        context=tuple(text for text in map(_passage, _passages(cell("context"))) if text),
        tool_calls=calls,
        task_rubric=_rubric(cell("task_rubric")) or None,
    )


def _listed_calls(given: Any, turns: list[Turn], role: str) -> tuple[ToolCall, ...]:
    """Reads a column of calls, or of the messages that hold them, and places them before the last reply."""
    splitter = TraceSplitter(role)
    if is_conversation(given):
        splitter.turns(given)
    else:
        splitter.log.add(given)
    replied = bool(turns) and is_role(turns[-1], role)
    return tuple(call._replace(position=len(turns) - replied) for call in splitter.log.calls())


def _instructions(given: Any) -> str:
    splitter = TraceSplitter(None)
    if is_conversation(given):
        return "\n\n".join([*(turn.content for turn in splitter.turns(given)), *splitter.system])
    if isinstance(given, dict) and "parts" in given:
        given = given["parts"]
    return splitter.text(given, parts=True)


def _passages(given: Any) -> list[Any]:
    """Lists the passages of a cell. Numbers are none: Ollama's `context` is its tokens."""
    if isinstance(given, list):
        return [passage for item in given for passage in _passages(item)]
    if isinstance(given, dict):
        fields = {folded(key): value for key, value in given.items()}
        inner = first_of(fields, ("node", "kwargs"))  # LlamaIndex and LangChain
        return _passages(inner) if isinstance(inner, dict) else [given]
    return [given] if isinstance(given, str) else []


def _passage(given: Any) -> str:
    """Returns a passage's text under its title or source, which an answer may cite. A retriever's score is left out."""
    if isinstance(given, dict):
        fields = {folded(key): value for key, value in given.items()}
        if isinstance(metadata := first_of(fields, ("metadata", "meta")), dict):
            fields = {folded(key): value for key, value in metadata.items()} | fields
        if isinstance(text := first_of(fields, _PASSAGE_KEYS), str):
            source = first_of(fields, _SOURCE_KEYS)
            given = text if is_blank(source) else f"[{as_text(source)}]\n{text}"
    return without_reasoning(given).strip()


def _rubric(given: Any) -> str:
    """Writes a rubric as text, with a line for each of its items."""
    if isinstance(given, list):
        return "\n".join(f"- {line}" for line in map(_criterion, given) if line)
    if isinstance(given, dict):
        return "\n".join(f"{key}: {as_text(value)}" for key, value in given.items() if not is_blank(value))
    return as_text(given).strip()


def _criterion(item: Any) -> str:
    if not isinstance(item, dict) or not isinstance(text := first_of(item, _CRITERION_KEYS), str):
        return as_text(item).strip()
    weights = [f"{key}: {as_text(item[key])}" for key in ("points", "weight") if item.get(key) is not None]
    return f"{text.strip()} ({', '.join(weights)})" if weights else text.strip()
