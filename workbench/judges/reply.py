"""What comes back from one call, and what each kind of failure means for the run."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from workbench.judges.parse_verdict import storable
from workbench.messages import Mention, Message, setting
from workbench.trial import Verdict

Trouble = Literal["passing", "lost", "throttled", "rejected", "key", "balance", "model", "address"]
"""Why there was no reply. `lost` may have been answered and billed; `rejected` would fail again, but only for this
request."""

FATAL: tuple[Trouble, ...] = ("key", "balance", "model", "address")

REFUSED = Verdict("declined", reason="The judge refused to answer.")
OVERLONG = Verdict("declined", reason="The request was too long for the judge.")
_RAISE_CAP = "Raise it with --judge-option max_tokens=N"
CAPPED = Verdict("invalid", reason=f"The output cap was used up before the verdict. {_RAISE_CAP}.")
RAISE_TIMEOUT = "A slow judge needs a longer --timeout"

_CAP_OPTION = Mention(
    "with --judge-option max_tokens=N",
    'with judge_option={"max_tokens": N}',
    "under the judge's Options, in an amended comparison",
)
_ADVICE = {
    _RAISE_CAP: Message.of(["Raise it ", _CAP_OPTION]),
    RAISE_TIMEOUT: "A slow judge needs a longer " + setting("timeout"),
}
"""The advice that ends some reasons: as stored (which `verify` compares, so it is frozen) and as shown."""

_OUT_OF_MONEY = re.compile(
    r"insufficient_quota|spend_limit_reached|billing_(?:error|hard_limit|not_active)|credit balance|"
    r"insufficient (?:credit|balance|funds)|API usage limits",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(
    r"context[_ ](?:length|size|window|limit)|(?:prompt|input|request) (?:is )?too (?:long|large)|"
    r"maximum model length|string_above_max_length|request_too_large",
    re.IGNORECASE,
)
_CAP_TOO_HIGH = re.compile(r"max_(?:completion_)?tokens\W* is too large")
_FILTERED = re.compile(r"content_filter|content_policy_violation|content filtering policy|invalid_prompt")
_NO_SUCH_MODEL = re.compile(r"model_not_found|invalid model|not a valid model|unknown model", re.IGNORECASE)


class Tokens(NamedTuple):
    """The tokens that one call used."""

    input: int
    """With those read from and written to the cache."""
    output: int
    cache_read: int = 0
    cache_write: int = 0


@dataclass(frozen=True, slots=True)
class Reply:
    """The result of one call: its verdict, the judge's text, the raw response and any failure."""

    verdict: Verdict
    text: str = ""
    raw: str = ""
    served_model: str | None = None
    tokens: Tokens | None = None
    trouble: Trouble | None = None
    retry_after: float | None = None

    @property
    def reason(self) -> str:
        """Why there is no verdict, ready to be shown."""
        return shown_reason(self.verdict.reason or "")


def shown_reason(stored: str) -> str:
    """Returns a stored reason with its advice in a form that each front end can word."""
    for words, advice in _ADVICE.items():
        before, found, after = stored.rpartition(words)
        if found:
            return before + advice + after
    return stored


def fault(trouble: Trouble, reason: str, raw: str = "", retry_after: float | None = None) -> Reply:
    """Makes the reply for a call that failed."""
    return Reply(Verdict("fault", reason=reason), raw=raw or reason, trouble=trouble, retry_after=retry_after)


def read_error(status: int, raw: str, retry_after: float | None = None) -> Reply:
    """Classifies an HTTP error by its status and body.

    Both vendors, and the servers that imitate them, fail in much the same ways.
    """
    trouble: Trouble
    head = raw[:800]  # Further on, some servers echo the request, whose words say nothing about the failure.
    if status == 402 or (status < 500 and _OUT_OF_MONEY.search(head)):
        trouble = "balance"
    elif status in (401, 403):
        trouble = "key"
    elif status == 404 or (status == 400 and _NO_SUCH_MODEL.search(head)):
        trouble = "model"
    elif status < 400 or status in (405, 407):
        trouble = "address"
    elif status in (429, 529):
        trouble = "throttled"
    elif status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(head) and not _CAP_TOO_HIGH.search(head)):
        return Reply(OVERLONG, raw=raw)
    elif status in (408, 409) or status >= 500:
        trouble = "passing"
    elif _FILTERED.search(head):
        return Reply(REFUSED, raw=raw)
    else:
        trouble = "rejected"
    # Findings count failures by reason, so the reasons of passing faults leave out details that vary.
    said = "" if trouble in ("passing", "throttled") else error_message(raw)
    return fault(trouble, f"The server answered {status}" + (f": {said}" if said else "."), raw, retry_after)


def error_message(raw: str) -> str:
    """Extracts the server's own words from an error, on one line and without control characters."""
    said: Any
    try:
        said = json.loads(raw)
    except (ValueError, RecursionError):
        said = raw
    while isinstance(said, dict) and (inner := said.get("error") or said.get("message") or said.get("detail")):
        said = inner
    words = " ".join("".join(c if c.isprintable() else " " for c in storable(str(said)[:1000])).split())
    return words if len(words) <= 300 else words[:300] + "…"


def token_count(usage: Any, name: str) -> int | None:
    """Reads one count from a response's usage, or None if it is missing or absurd."""
    number = usage.get(name) if isinstance(usage, dict) else None
    return number if isinstance(number, int) and 0 <= number < 2**40 else None
