"""Speaks Ollama's own API, where a request can set its context length and forbid cutting the prompt.

Its OpenAI-compatible API can do neither: it drops the start of a long prompt and answers as usual.
"""

from dataclasses import replace
from typing import Any

from workbench.judges.failures import CHANGE_OPTION
from workbench.judges.reply import OVERLONG, Reply, Tokens, fault, token_count
from workbench.protocol import Judge
from workbench.question import Request

_BYTES_A_TOKEN = 3  # Few enough for most prose and code. Denser text makes the context grow.
_TEMPLATE_TOKENS = 500
_STEP = 4096


def write_request(judge: Judge, request: Request, schema: object | None) -> dict[str, Any]:
    """Writes the body for `/api/chat`, all but the context length, which `Context` adds."""
    turns = (("system", request.system), ("user", request.user))
    # The sampling of Ollama's OpenAI-compatible API, so that a judge that was sealed on it stays the same judge.
    temperature = 1.0 if judge.options.temperature is None else judge.options.temperature
    effort = judge.options.effort
    body = {
        "model": judge.model,
        "messages": [{"role": role, "content": text} for role, text in turns if text],
        "format": schema,
        "think": False if effort == "none" else effort,
        "options": {"num_predict": judge.options.max_tokens, "temperature": temperature, "top_p": 1.0},
        "stream": False,
        "truncate": False,
        "shift": False,  # Or a long answer would push the rubric out of the context.
    }
    return {name: value for name, value in body.items() if value is not None}


def read_response(body: dict[str, Any]) -> tuple[str, str, Tokens | None]:
    """Returns the text, stop reason and tokens of a response."""
    if body["done"] is not True:
        raise ValueError("the model's process ended in the middle of the reply")
    prompt, output = token_count(body, "prompt_eval_count"), token_count(body, "eval_count")
    tokens = None if prompt is None else Tokens(prompt, output or 0)
    return body["message"]["content"], body.get("done_reason") or "", tokens


class Context:
    """The context length that a run asks one model for. It only grows, since each change loads the model again."""

    def __init__(self) -> None:
        self.length = 0
        self._fixed = False
        """The user set the length, with an extra field."""

    def sized(self, body: dict[str, Any]) -> dict[str, Any]:
        """Returns the body with a context that is likely to hold its prompt and its whole output cap."""
        self._fixed = "num_ctx" in body["options"]
        if self._fixed:
            return body
        if (needed := _needed(body, _BYTES_A_TOKEN)) > self.length:
            self.length = -(-max(needed, self.length * 3 // 2) // _STEP) * _STEP
        return body | {"options": body["options"] | {"num_ctx": self.length}}

    def checked(self, body: dict[str, Any], reply: Reply) -> Reply:
        """Turns a reply for which the context was too short into a fault, and makes room for the next attempt."""
        length = body["options"].get("num_ctx")
        if not isinstance(length, int):
            return reply
        # Versions that do not know `truncate` and `shift` cut in silence, and leave the context full.
        full = reply.tokens is not None and reply.tokens.input + reply.tokens.output >= length
        # Ollama lowers the length to the model's own. Once any text of this size would fit, that is what was passed.
        if not full and (reply.verdict != OVERLONG or length >= _needed(body, 1)):
            return reply
        reason = "The request and its answer did not fit in Ollama's context."
        if self._fixed:
            failed = fault("setting", f"{reason} extra.options.num_ctx holds it at {length:,} tokens.", reply.raw)
            return replace(failed, tokens=reply.tokens, advice=CHANGE_OPTION)
        self.length = max(self.length, 2 * length)
        return replace(fault("passing", reason, reply.raw), tokens=reply.tokens)


def _needed(body: dict[str, Any], bytes_a_token: int) -> int:
    size = sum(len(turn["content"].encode("utf-8", "replace")) for turn in body["messages"])
    return int(size // bytes_a_token + _TEMPLATE_TOKENS + body["options"]["num_predict"])
