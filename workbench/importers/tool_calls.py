"""Rewrites every vendor's tool calls and results in one form, which gives no vendor away."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

from workbench.campaign import ToolCall
from workbench.importers.fields import folded
from workbench.importers.values import as_text, first_of, is_blank, is_records, plain, without

UNNAMED = "tool"

# Keys are folded, so that `toolCallId` and `tool_call_id` are one.
_CALL_WRAPPERS = ("functioncall", "tooluse", "toolcall", "function", "custom")
_RESULT_WRAPPERS = ("functionresponse", "toolresult")
_IDS = ("toolcallid", "tooluseid", "callid", "id")
_NAMES = ("name", "toolname", "functionname", "function", "tool", "recipient")
_ARGUMENTS = ("arguments", "args", "input", "toolinput", "inputparameters", "parameters", "params", "kwargs")
_RESULTS = ("result", "output", "response", "toolresult", "tooloutput", "observation", "results", "outputs", "content")
_BOOKKEEPING = frozenset({*_IDS, *_NAMES, *_RESULTS, "type", "status", "index", "error", "description", "log"})
_VENDORS_OWN = frozenset({*_IDS[:-1], "encryptedcontent", "containerid", "thoughtsignature", "cachecontrol"})
_RESULT_TYPE = re.compile(r".*[_-](result|output|response|return)")
_REASONING = re.compile(r"think(ing)?(tool)?|thoughts?|reasoning|sequentialthinking|scratchpad|chainofthought")


@dataclass
class LoggedCall:
    """A call that may still be waiting for its result."""

    id: Any
    name: str
    arguments: str
    role: str
    position: int
    result: str | None = None


class CallLog:
    """Gathers one submission's tool calls, and joins each result to its call."""

    def __init__(self, role: str, as_shown: Callable[[Any], str]) -> None:
        """`as_shown` turns text or content parts into text without reasoning."""
        self.entries: list[LoggedCall] = []
        self.role = role
        """Who makes the calls that are added next."""
        self.position = 0
        self._as_shown = as_shown
        self._waiting: list[LoggedCall] = []

    def add(self, given: Any) -> None:
        """Adds a call, a result, a call with its result, or a list of these."""
        given = _parsed(given)
        if isinstance(given, list):
            if _is_step(given):
                self._call(_by_folded_key(given[0]) | {"result": given[1]})
            else:
                for item in given:
                    self.add(item)
        elif isinstance(given, dict):
            fields = _by_folded_key(given)
            if inner := _wrapped(fields, _RESULT_WRAPPERS):
                self.answer(fields if "type" in fields else inner)
            elif _RESULT_TYPE.fullmatch(as_text(fields.get("type"))) or fields.get("role") == "tool":
                self.answer(fields)
            elif fields:
                self._call(fields | _wrapped(fields, _CALL_WRAPPERS))
        elif not is_blank(given):
            self._call({"name": self._as_shown(given).strip()})

    def answer(self, message: dict[str, Any]) -> None:
        """Gives a result to its call. One that fits no call is kept as a call without arguments."""
        fields = _by_folded_key(message)
        call_id, name = first_of(fields, _IDS), first_of(fields, _NAMES)
        if call := self._waiting_for(call_id, name):
            self._waiting = [one for one in self._waiting if one is not call]
        else:
            call = LoggedCall(call_id, as_text(name) or UNNAMED, "{}", self.role, self.position)
            self.entries.append(call)
        call.result = self._result(fields) or ""

    def _waiting_for(self, call_id: Any, name: Any) -> LoggedCall | None:
        """Finds the call with an id, else the first of a name, else the first.

        Without an id only the latest turn's calls are tried, so that one that was never answered takes no later result.
        """
        latest = [call for call in self._waiting if call.position == self._waiting[-1].position]
        fitting = chain(
            (call for call in (*latest, *self._waiting) if call_id and call.id == call_id),
            (call for call in latest if call.name == name),
            (call for call in latest if not name or call.name == UNNAMED),
        )
        return next(fitting, None)

    def calls(self) -> tuple[ToolCall, ...]:
        """Returns the calls, apart from those of a tool that only records the model's reasoning."""
        return tuple(
            ToolCall(call.name, call.arguments, call.result, call.position, call.role)
            for call in self.entries
            if not _REASONING.fullmatch(folded(call.name.rpartition("__")[2]))
        )

    def _call(self, fields: dict[str, Any]) -> None:
        name = next((fields[key] for key in _NAMES if isinstance(fields.get(key), str)), None)
        arguments = first_of(fields, _ARGUMENTS)
        if arguments is None:  # a tool that the vendor runs, such as `web_search_call`, has fields of its own
            arguments = without(fields, *_BOOKKEEPING, *_CALL_WRAPPERS, *_VENDORS_OWN)
        name = name or as_text(fields.get("type")).removesuffix("_call") or UNNAMED
        call = LoggedCall(first_of(fields, _IDS), name, self._arguments(arguments), self.role, self.position)
        if call.id and call in self._waiting:  # LangChain keeps the vendor's form beside its own
            return
        call.result = self._result(fields)
        self.entries.append(call)
        if call.result is None:
            self._waiting.append(call)

    def _arguments(self, given: Any) -> str:
        given = _parsed(given)
        return "{}" if is_blank(given) else _written(self._cleaned(given))

    def _result(self, fields: dict[str, Any]) -> str | None:
        error, result = fields.get("error"), _parsed(first_of(fields, _RESULTS))
        if error and (is_blank(result) or result == []):
            result = error.get("message", error) if isinstance(error, dict) else error
        while isinstance(result, dict) and len(result) == 1 and folded(next(iter(result))) in _RESULTS[:2]:
            result = _parsed(*result.values())  # Gemini wants an object where the others take text
        if result is None:
            return None
        text = "\n".join(_written(self._cleaned(_parsed(piece))) for piece in self._pieces(result))
        failed = error or fields.get("iserror") or fields.get("status") == "error"
        return f"Error: {text}" if failed and not text.casefold().startswith("error") else text

    def _pieces(self, result: Any) -> Iterator[Any]:
        """Yields the content of each of a result's parts, or the result itself if it has none."""
        parts = result if isinstance(result, list) else [result]
        if not is_records(parts):
            yield result
        elif all(part.keys() in ({"text"}, {"json"}, {"type", "value"}) for part in parts):
            yield from (first_of(part, ("text", "json", "value")) for part in parts)
        else:
            shown = self._as_shown(result)
            yield result if shown == as_text(result) else shown

    def _cleaned(self, value: Any) -> Any:
        """Takes reasoning and call ids out of a value, and writes 2.0 as 2, as vendors differ in that."""
        if isinstance(value, dict):
            return {
                key: self._cleaned(item)
                for key, item in value.items()
                if folded(key) not in _VENDORS_OWN - {"callid", "containerid"} and not _REASONING.fullmatch(folded(key))
            }
        if isinstance(value, list):
            return [self._cleaned(item) for item in value]
        if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
            return int(value)
        return self._as_shown(value) if isinstance(value, str) else value


def holds_call(part: dict[str, Any]) -> bool:
    """Tells whether a content part with no type is a call or a result, as Gemini and Bedrock write them."""
    return bool(_wrapped(_by_folded_key(part), (*_CALL_WRAPPERS[:2], *_RESULT_WRAPPERS)))


def _is_step(given: list[Any]) -> bool:
    """Tells whether a list is one of LangChain's intermediate steps: an action and what it returned."""
    if len(given) != 2 or not isinstance(given[0], dict):
        return False
    return {"tool", "tool_input", "log"} <= given[0].keys() and not (isinstance(given[1], dict) and "tool" in given[1])


def _by_folded_key(fields: dict[str, Any]) -> dict[str, Any]:
    return {folded(key): value for key, value in fields.items() if value is not None}


def _wrapped(fields: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return next((_by_folded_key(fields[key]) for key in keys if isinstance(fields.get(key), dict)), {})


def _parsed(value: Any) -> Any:
    """Parses text that is a JSON object or list. Anything less stays text, since broken arguments are the work."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return plain(json.loads(value))
    return value


def _written(value: Any) -> str:
    return value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)
