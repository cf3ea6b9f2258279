"""Writes requests and reads responses in each dialect, as plain JSON and with no SDK."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from workbench.judges import ollama
from workbench.judges.failures import read_error
from workbench.judges.parse_verdict import READING, is_only_answer, read_verdict, storable
from workbench.judges.reply import CAPPED, OVERLONG, REFUSED, Reply, Tokens, fault, token_count
from workbench.protocol import Judge, merged
from workbench.providers import Dialect
from workbench.question import MARGINS, Form, Request
from workbench.trial import Verdict

CHAT_PATH = "/v1/chat/completions"
LEAST_CACHED_CHARS = 2000
"""Neither vendor caches a prefix of fewer than some hundreds of tokens."""


def _schema(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_TEXT = {"type": "string"}
_MARGIN = {"type": "string", "enum": list(MARGINS)}
SCHEMAS: dict[Form, dict[str, Any]] = {
    "margin": _schema(justification=_TEXT, verdict=_MARGIN),
    "score": _schema(justification=_TEXT, faults={"type": "array", "items": _TEXT}, score={"type": "number"}),
    "text": _schema(text=_TEXT),
}

_STOPS = {
    "length": CAPPED,
    "max_tokens": CAPPED,
    "content_filter": REFUSED,
    "refusal": REFUSED,
    "model_context_window_exceeded": OVERLONG,
    "schema_enforcement_failed": Verdict("invalid", reason="The judge could not keep to the form of the reply."),
}

# Keys keep their order: a model writes the schema's fields as listed, and must explain before it decides.
to_json = json.JSONEncoder(separators=(",", ":")).encode


def write_body(
    judge: Judge,
    dialect: Dialect,
    request: Request,
    shared: int = 0,
    without: Collection[str] = (),
    criteria: Sequence[str] = (),
) -> dict[str, Any]:
    """Writes a request's body, leaving out the optional parts named in `without`.

    `shared` counts the characters that open the user turn of every request in the study, and are worth caching.
    """
    if "cache" in without or not shared or shared + len(request.system or "") < LEAST_CACHED_CHARS:
        shared = 0
    schema = SCHEMAS[request.form]
    if criteria:
        schema = _schema(justification=_TEXT, criteria=_schema(**dict.fromkeys(criteria, _MARGIN)), verdict=_MARGIN)
    if spoken(dialect, without) == "ollama":
        body = ollama.write_request(judge, request, None if "schema" in without else schema)
    else:
        write = _messages_body if dialect == "messages" else _chat_body
        body = write(judge, request, schema, shared if request.user[shared:].strip() else 0, without)
    return merged(body, judge.options.extra) if judge.options.extra else body


def spoken(dialect: Dialect, without: Collection[str]) -> Dialect:
    """Returns the dialect to use. A gateway in front of Ollama may offer only its OpenAI-compatible API."""
    return "chat" if dialect in without else dialect


def _user_turn(text: str, shared: int, marker: dict[str, Any]) -> dict[str, Any]:
    """Writes the user's turn, with the cache marker after its first `shared` characters."""
    if not shared:
        return {"role": "user", "content": text}
    blocks = [{"type": "text", "text": text[:shared], **marker}, {"type": "text", "text": text[shared:]}]
    return {"role": "user", "content": blocks}


def _messages_body(
    judge: Judge, request: Request, schema: object, shared: int, without: Collection[str]
) -> dict[str, Any]:
    body: dict[str, Any] = {"model": judge.model, "max_tokens": judge.options.max_tokens}
    if request.system:
        body["system"] = request.system
    body["messages"] = [_user_turn(request.user, shared, {"cache_control": {"type": "ephemeral"}})]
    output: dict[str, Any] = {"effort": judge.options.effort} if judge.options.effort else {}
    if "schema" not in without:
        output["format"] = {"type": "json_schema", "schema": schema}
    return body | {"output_config": output} if output else body


def _chat_body(judge: Judge, request: Request, schema: object, shared: int, without: Collection[str]) -> dict[str, Any]:
    options = judge.options
    explicit_cache = "cache" not in without and _charges_for_cache_writes(judge)
    messages = [{"role": "system", "content": request.system}] if request.system else []
    marker = {"prompt_cache_breakpoint": {"mode": "explicit"}}
    messages.append(_user_turn(request.user, shared if explicit_cache else 0, marker))
    # DeepSeek accepts the newer name for the cap, and ignores it.
    older_cap = "max_completion_tokens" in without or "//api.deepseek.com" in (judge.base_url or "")
    body: dict[str, Any] = {
        "model": judge.model,
        "messages": messages,
        "max_tokens" if older_cap else judge.traits.cap_field: options.max_tokens,
    }
    if "schema" not in without:
        named = {"name": request.form, "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": named}
    if "store" not in without and "store" not in judge.traits.refuses:
        body["store"] = False
    if options.temperature is not None:
        body["temperature"] = options.temperature
    if options.effort:
        body["reasoning_effort"] = options.effort
    if explicit_cache:
        body["prompt_cache_options"] = {"mode": "explicit"}
    return body


def _charges_for_cache_writes(judge: Judge) -> bool:
    """Whether the request must mark where its reusable part ends.

    From gpt-5.6 on, OpenAI otherwise caches each whole prompt at a premium.
    """
    version = re.match(r"gpt-(\d+)(?:\.(\d+))?", judge.model or "") if judge.traits.cache_breakpoints else None
    return version is not None and (int(version[1]), int(version[2] or 0)) >= (5, 6)


def read_body(
    dialect: Dialect,
    raw: str,
    form: Form,
    range: tuple[float, float],
    criteria: Sequence[str] = (),
    reading: int = READING,
) -> Reply:
    """Reads the body of a response with a successful status, which may still hold an error."""
    try:
        body = json.loads(raw)
        # Gateways pass on a failure behind a 200, OpenRouter also inside the choice.
        if error := body.get("error") or (body.get("choices") or [{}])[0].get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            failed = read_error(code if isinstance(code, int) and code >= 400 else 502, to_json({"error": error}))
            return replace(failed, raw=raw)
        text, stop, tokens = _READERS[dialect](body)
        if reading > 1 and stop == "stop" and not text.strip():
            text = _answer_filed_as_reasoning(body, form) or text
        verdict = _STOPS.get(stop.partition(":")[0]) or read_verdict(text, form, range, criteria, reading)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return fault("passing", "The server's answer was not a model's reply. Is the address right?", raw)
    model = body.get("model")
    return Reply(verdict, storable(text), raw, storable(model) if model and isinstance(model, str) else None, tokens)


def _answer_filed_as_reasoning(body: dict[str, Any], form: Form) -> str | None:
    """Returns the reasoning if it is an answer and nothing else. An answer among thoughts is only a draft.

    A schema can keep a model from closing its thoughts, and some servers then take all that it wrote for reasoning.
    """
    message = body.get("message") or (body.get("choices") or [{}])[0].get("message") or {}
    texts = (message.get(name) for name in ("reasoning_content", "reasoning", "thinking"))
    return next((text for text in texts if isinstance(text, str) and is_only_answer(text, form)), None)


def _text_of(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(block["text"] for block in content if block["type"] == "text")


def _read_message(body: dict[str, Any]) -> tuple[str, str, Tokens | None]:
    """Returns the text, stop reason and tokens of a Messages response."""
    names = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    fresh, output, read, written = (token_count(body.get("usage"), name) for name in names)
    read, written = read or 0, written or 0
    tokens = None if fresh is None or output is None else Tokens(fresh + read + written, output, read, written)
    return _text_of(body["content"]), body.get("stop_reason") or "", tokens


def _read_completion(body: dict[str, Any]) -> tuple[str, str, Tokens | None]:
    """Returns the text, stop reason and tokens of a Chat Completions response."""
    choice, usage = body["choices"][0], body.get("usage")
    message = choice.get("message") or {}
    prompt, output = token_count(usage, "prompt_tokens"), token_count(usage, "completion_tokens")
    tokens = None
    if usage and prompt is not None and output is not None:
        # Gemini's thinking is billed as output, but shows only in the total.
        output = max(output, (token_count(usage, "total_tokens") or 0) - prompt)
        details = usage.get("prompt_tokens_details")
        read = min(prompt, token_count(details, "cached_tokens") or 0)
        tokens = Tokens(prompt, output, read, min(prompt - read, token_count(details, "cache_write_tokens") or 0))
    if message.get("refusal"):
        return str(message["refusal"]), "refusal", tokens
    return _text_of(message.get("content")), choice.get("finish_reason") or "", tokens


_READERS = {"chat": _read_completion, "messages": _read_message, "ollama": ollama.read_response}
