"""Sorts a server's failures by what the user can do: mend a setting or the account, wait, or give up on one task."""

import json
import re
from dataclasses import replace
from typing import Any

from workbench.judges.parse_verdict import doubt_about, storable
from workbench.judges.reply import CAP_OPTION, OVERLONG, REFUSED, Reply, Trouble, fault
from workbench.messages import in_app, setting
from workbench.question import Request
from workbench.trial import Verdict

OPTIONAL_PARTS = {
    "schema": re.compile(
        r"response_format|json_schema|output_config(?:\.format|: extra)|output.format|structured.output|grammar",
        re.IGNORECASE,
    ),
    "store": re.compile(r"""["'`]store\\?["'`]|: store\b"""),
    "max_completion_tokens": re.compile(
        r"(?=.*max_completion_tokens).*(?:unrecognized|unknown|unsupported|extra|not permitted)", re.IGNORECASE
    ),
    "cache": re.compile(r"prompt_cache|cache_control"),
}
"""Parts of a request that some servers refuse and that a judge can do without, and how a refusal names each."""

CHANGE_OPTION = (
    "Change or leave out that "
    + in_app(setting("judge_option"), "option of the judge")
    + ". The options are sealed, so that takes a new or amended comparison."
)
_LOWER_CAP = (
    "The request and the output cap together pass the server's limit. Raise that limit and run again, or lower the cap "
    + CAP_OPTION
    + ". The cap is sealed, so that takes a new or amended comparison."
)
_RAISE_CONTEXT = "Raise the server's context length, then run again. If the server is Ollama, use an ollama judge."
_DAY_IS_USED = "The account's quota for the day is used up. Raise it, or run again when it is renewed."

_CHARS_A_TOKEN = 12
"""No text has more characters for each token, once runs of one character are counted as one."""
_CHARS_OF_PROSE = 5
"""Plain prose hardly ever has more."""
_SHORTEST_CONTEXT = 512
_RUNS = re.compile(r"(.)\1+", re.DOTALL)


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_OUT_OF_MONEY = _any_of(
    r"insufficient_quota|spend_limit_reached|billing_(?:error|hard_limit|not_active|disabled)|credit balance",
    r"insufficient (?:credit|balance|funds)|API usage limits|credits are depleted|key limit exceeded",
    r"budget_exceeded|budget has been exceeded|ExceededBudget",
)
_DAILY_QUOTA = _any_of(r"per[ _-]?day")
_BAD_KEY = _any_of(
    r"api.key.(?:is )?(?:not valid|invalid|expired)|(?:invalid|incorrect|pass a valid).api.key",
    r"authentication_error|location is not supported|organization has been disabled",
)
_NO_SUCH_MODEL = _any_of(
    r"model_not_found|invalid model|not a valid model|unknown model|model_decommissioned|model not exist",
    r"model identifier is invalid|on-demand throughput|does not support chat",
)
_MODERATED = _any_of(r'flagged_input|input was flagged|content_policy_violation|"error_type": ?"refusal"')
_FILTERED = _any_of(r"content_filter|content_policy_violation|content filtering policy|invalid_prompt")
_TOO_LONG = _any_of(
    r"context[_ ](?:length|size|window|limit)|(?:prompt|input|request) (?:is )?too (?:long|large)",
    r"maximum model length|string_above_max_length|request_too_large|input token count.{0,20} exceeds",
)
_OVER_MINUTE = _any_of(r"request too large.*tokens per min")
_CAP_COUNTED = _any_of(
    r"max_(?:completion_)?tokens\W* (?:is too large|exceed)|requested [1-9]\d* output tokens",
    r"[1-9]\d* in the (?:completion|output)",
)
_LIMIT = _any_of(r"context length is (?:only )?(\d+)", r"> (\d+)")
_PROMPT = _any_of(r"(\d+) (?:input tokens|in the messages|of text input)", r"limit: (\d+) \+")
_NAMES_SETTING = _any_of(
    r"temperature|effort|\bthink(?:ing)?\b|max_(?:completion_)?tokens|extra inputs are not permitted|unknown name",
    r"(?:unsupported|unknown|unrecognized) (?:request )?(?:parameter|argument|field|value)",
)
_NO_MEMORY = _any_of(r"requires more system memory")
_STATED_WAIT = _any_of(r'(?:(?:try again|retry) in |"retryDelay": ?")(\d+(?:\.\d+)?)s')


def read_error(status: int, raw: str, retry_after: float | None = None) -> Reply:
    """Classifies an HTTP error by its status and body.

    Gateways pass faults on under any status, so the words come first wherever they are unmistakable.
    """
    head = raw[:800]  # Further on, some servers echo the request, whose words say nothing about the failure.
    said = error_message(raw)
    if status == 403 and _MODERATED.search(head):
        return Reply(REFUSED, raw=raw)
    trouble, advice = _lasting_fault(status, head, said, raw)
    if trouble is None:
        if status in (429, 529):
            trouble = "throttled"
            if retry_after is None and (stated := _STATED_WAIT.search(raw)):
                retry_after = float(stated[1])
        elif status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(head + said)):
            return Reply(OVERLONG, raw=raw)
        elif status in (408, 409) or status >= 500:
            trouble = "passing"
        elif _FILTERED.search(head):
            return Reply(REFUSED, raw=raw)
        elif _NAMES_SETTING.search(said) and not refused_parts(raw):
            trouble, advice = "setting", CHANGE_OPTION
        else:
            trouble = "rejected"
    # Findings count failures by reason, so the reasons of passing faults leave out details that vary.
    words = f": {said}" if said and trouble not in ("passing", "throttled") else "."
    return replace(fault(trouble, f"The server answered {status}{words}", raw, retry_after), advice=advice)


def _lasting_fault(status: int, head: str, said: str, raw: str) -> tuple[Trouble | None, str]:
    """Recognises a fault that lasts until the user acts, and gives any advice that is particular to it."""
    if _OVER_MINUTE.search(said) or (status in (400, 413, 422, 500) and _cap_does_not_fit(said)):
        return "setting", _LOWER_CAP
    if status == 402 or (status < 500 and _OUT_OF_MONEY.search(head)):
        return "balance", ""
    if status == 429 and _DAILY_QUOTA.search(raw):  # Gemini names the quota at the end of a long body.
        return "balance", _DAY_IS_USED
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(head)):
        return "key", ""
    if status == 404 or (status == 400 and _NO_SUCH_MODEL.search(head)):
        return "model", ""
    if status < 400 or status in (405, 407):
        return "address", ""
    if _NO_MEMORY.search(said):
        return "setting", "Free some memory on the server and run again, or judge with a smaller model."
    return None, ""


def _cap_does_not_fit(said: str) -> bool:
    """Whether a server counts the output cap against a request whose prompt alone might fit."""
    if not _CAP_COUNTED.search(said):
        return False
    limit, prompt = _number(_LIMIT, said), _number(_PROMPT, said)
    return limit is None or prompt is None or prompt < limit


def _number(pattern: re.Pattern[str], said: str) -> int | None:
    found = pattern.search(said)
    return int(found[found.lastindex or 0]) if found else None


def refused_parts(raw: str) -> set[str]:
    """Names the optional parts of a request that an error complains of."""
    said = error_message(raw)
    return {part for part, pattern in OPTIONAL_PARTS.items() if pattern.search(said)}


def checked_against(reply: Reply, request: Request) -> Reply:
    """Corrects a reply by what its request shows: its length, and what the judge could have copied from it."""
    if reply.verdict.status == "valid" and (doubt := doubt_about(reply.text, request.form, request.user)):
        reply = replace(reply, verdict=Verdict("invalid", reason=doubt))
    if reply.advice is _LOWER_CAP and (limit := _number(_LIMIT, error_message(reply.raw))):
        # vLLM stops counting at the limit, and so blames the cap even where no cap would help.
        return Reply(OVERLONG, raw=reply.raw) if _characters(request) > limit * _CHARS_OF_PROSE else reply
    return _unless_cut(reply, request)


def _characters(request: Request) -> int:
    """Counts a request's characters, with each run of one character as one."""
    return len(_RUNS.sub(r"\1", (request.system or "") + request.user))


def _unless_cut(reply: Reply, request: Request) -> Reply:
    """Turns a reply into a fault if its token count shows that the server dropped part of the prompt.

    A count of zero is taken as unknown, and so is a low one for a prompt that would fit in any context.
    """
    read, sent = reply.tokens.input if reply.tokens else 0, len(request.system or "") + len(request.user)
    # A count that is exactly a usual context length is suspect much sooner.
    full = read >= 2048 and read.bit_count() == 1
    most = read * _CHARS_OF_PROSE if full else max(read, _SHORTEST_CONTEXT) * _CHARS_A_TOKEN
    if not read or sent <= most or _characters(request) <= most:
        return reply
    reason = f"The server read only {read:,} tokens of a prompt of {sent:,} characters, so it cut the prompt."
    return replace(fault("setting", reason, reply.raw), tokens=reply.tokens, advice=_RAISE_CONTEXT)


def error_message(raw: str) -> str:
    """Extracts the server's own words from an error, on one line and without control characters."""
    words = " ".join("".join(c if c.isprintable() else " " for c in storable(_innermost(raw)[:1000])).split())
    return words if len(words) <= 300 else words[:300] + "…"


def _innermost(raw: str, depth: int = 3) -> str:
    """Unwraps an error. Gemini puts its own in a list, and OpenRouter puts an upstream one in `metadata.raw`."""
    said: Any
    try:
        said = json.loads(raw)
    except (ValueError, RecursionError):
        return raw
    if isinstance(said, list) and said:
        said = said[0]
    while isinstance(said, dict):
        upstream = said["metadata"].get("raw") if isinstance(said.get("metadata"), dict) else None
        if upstream and isinstance(upstream, str) and depth:
            return _innermost(upstream, depth - 1)
        if not (inner := upstream or said.get("error") or said.get("message") or said.get("detail")):
            break
        said = inner
    return str(said)
