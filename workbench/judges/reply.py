"""What comes back from one call, and what each kind of failure means for the run."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from workbench.messages import Mention, Message, setting
from workbench.trial import Verdict

Trouble = Literal["passing", "lost", "throttled", "rejected", "key", "balance", "model", "address", "setting"]
"""Why there was no reply. `lost` may have been answered and billed; `rejected` would fail again, but only for this
request."""

FATAL: tuple[Trouble, ...] = ("key", "balance", "model", "address", "setting")
"""The faults that last until the user acts, and so stop the run."""

REFUSED = Verdict("declined", reason="The judge refused to answer.")
OVERLONG = Verdict("declined", reason="The request was too long for the judge.")
_RAISE_CAP = "Raise it with --judge-option max_tokens=N"
CAPPED = Verdict("invalid", reason=f"The output cap was used up before the verdict. {_RAISE_CAP}.")
RAISE_TIMEOUT = "A slow judge needs a longer --timeout"

CAP_OPTION = Message.of(
    [
        Mention(
            "with --judge-option max_tokens=N",
            'with judge_option={"max_tokens": N}',
            "under the judge's Options, in an amended comparison",
        )
    ]
)
_ADVICE = {
    _RAISE_CAP: "Raise it " + CAP_OPTION,
    RAISE_TIMEOUT: "A slow judge needs a longer " + setting("timeout"),
}
"""The advice that ends some reasons: as stored (which `verify` compares, so it is frozen) and as shown."""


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
    advice: str = ""
    """What to do about a fault, where that follows from the failure alone."""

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


def token_count(usage: Any, name: str) -> int | None:
    """Reads one count from a response's usage, or None if it is missing or absurd."""
    number = usage.get(name) if isinstance(usage, dict) else None
    return number if isinstance(number, int) and 0 <= number < 2**40 else None
