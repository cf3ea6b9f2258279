"""Takes what a model said out of the whole reply of a provider or a framework."""

import re
from typing import Any, NamedTuple

from workbench.importers.values import QUOTED, structure, without

_LANGCHAIN_ROLES = {"ai": "assistant", "human": "user", "system": "system", "tool": "tool", "function": "function"}
_LANGCHAIN_KEYS = frozenset({"additional_kwargs", "response_metadata", "usage_metadata", "tool_calls", "tool_call_id"})
_PRINTED_LANGCHAIN = re.compile(
    rf"(?:AIMessage\()?content=(?:({QUOTED})|(\[.*?\])),? (?=additional_kwargs=|response_metadata=)", re.DOTALL
)
_PRINTED_OLLAMA = re.compile(
    rf"model=({QUOTED}) created_at=.*? (?:message=Message\(role='assistant', content|response)=({QUOTED})", re.DOTALL
)
_PRINTED_CALLS = re.compile(r" tool_calls=(\[.*?\])(?=,? (?:usage_metadata|invalid_tool_calls)=|\)?$)", re.DOTALL)


class Reply(NamedTuple):
    """What was said, as a message or a list of them, and the rest of the reply, which is for the trace."""

    said: Any
    metadata: Any = None


def opened(value: Any) -> Reply:
    """Opens a whole reply. Any other value is returned as what was said."""
    match value:
        case str():
            return _printed(value) or Reply(value)
        case {"choices": [{"message": said}, *_]} | {"object": "response", "output": said}:  # OpenAI
            return Reply(said)
        case {"model": _} if reply := _ollama(value):
            return reply
        case {"candidates": [{"content": {"parts": list(parts)}}, *_]}:  # Gemini
            return Reply({"role": "assistant", "content": parts}, without(value, "candidates"))
        case {"output": {"message": {"role": "assistant"} as message}}:  # Bedrock
            return Reply(message, without(value, "output"))
    return _langchain(value) or Reply(value)


def as_message(value: Any) -> Any:
    """Rewrites a LangChain message, in any of its saved forms, with a role. Any other value stays as it is."""
    if not isinstance(value, dict) or value.get("role"):
        return value
    kind, fields = value.get("type"), value
    if kind == "constructor" and isinstance(value.get("id"), list) and isinstance(value.get("kwargs"), dict):
        kind, fields = str(value["id"][-1:]).strip("[']"), value["kwargs"]
    elif isinstance(value.get("data"), dict):
        fields = value["data"]
    elif kind is None and {"additional_kwargs", "response_metadata"} & value.keys():
        kind = "tool" if "tool_call_id" in value else "ai"
    role = _LANGCHAIN_ROLES.get(str(kind).removesuffix("Chunk").removesuffix("Message").lower())
    if role is None or "content" not in fields:
        return value
    return without(fields, "type") | {"role": role}


def _ollama(value: dict[str, Any]) -> Reply | None:
    if not {"done", "created_at", "eval_count"} & value.keys():
        return None
    if isinstance(value.get("message"), dict):
        return Reply({"role": "assistant"} | value["message"], without(value, "message"))
    if isinstance(value.get("response"), str):  # its `context` is thousands of token numbers
        return Reply({"role": "assistant", "content": value["response"]}, without(value, "response", "context"))
    return None


def _langchain(value: Any) -> Reply | None:
    match value:
        case {"generations": [[{"message": dict(message)}, *_], *_] | [{"message": dict(message)}, *_]}:
            return Reply(as_message(message), without(value, "generations"))
        case {"messages": [dict(first), *_] as messages} if as_message(first) is not first or len(value) == 1:
            said = [as_message(message) for message in messages]  # the state of a graph
            if any(isinstance(message, dict) and message.get("role") == "assistant" for message in said):
                return Reply(said, without(value, "messages"))
        case {"output": str(output), "intermediate_steps": list(steps)}:
            said = [{"role": "assistant", "tool_calls": steps}, {"role": "assistant", "content": output}]
            return Reply(said, without(value, "output", "intermediate_steps"))
    message = as_message(value)
    if message is not value and message["role"] == "assistant" and _LANGCHAIN_KEYS & message.keys():
        return Reply(message, without(message, "role", "content", "tool_calls"))
    return None


def _printed(text: str) -> Reply | None:
    """Reads a reply as Python prints it, which is what a table holds when the object itself was put in a cell."""
    if found := _PRINTED_LANGCHAIN.match(text):
        content, calls = found[1] or found[2], _PRINTED_CALLS.search(text, found.end())
    elif found := _PRINTED_OLLAMA.match(text):
        content, calls = found[2], None
    else:
        return None
    said = structure(f"[{content}]")
    if not isinstance(said, list):
        return None
    return Reply({"role": "assistant", "content": said[0], "tool_calls": calls and structure(calls[1])}, text)
