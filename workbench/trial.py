"""The records of judging: what is to be asked, what came back, and what people said."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from workbench.absent_text import LEFT_OUT
from workbench.campaign import SubmissionLookup
from workbench.digest import digest
from workbench.question import MARGINS
from workbench.rehearsal import scene

Side = Literal["baseline", "candidate"]
SIDES: tuple[Side, Side] = ("baseline", "candidate")


def now(precision: str = "seconds") -> str:
    return (scene().moment or datetime.now(UTC)).isoformat(timespec=precision)


def unseat(margin: str, first: Side | None) -> int:
    """Converts a margin to steps in the candidate's favour, from -3 to 3.

    This is the one place where seats turn back into campaigns. Verdicts whose seats are unknown (`first` is None) are
    written with the baseline as A.
    """
    return MARGINS[margin] if first == "candidate" else -MARGINS[margin]


class Trial(NamedTuple):
    """One question, judge and draw, and the hidden record of who sits where."""

    item: str
    """The key of an `Item`."""
    arm: str
    """Which of the study's questions: `duel`, a side to score, or an audit's arm."""
    first: Side | None
    """Who sits in seat A. None outside duels, and where imported verdicts do not say."""
    judge: str
    """The judge's label."""
    draw: int
    """From 1."""


Status = Literal["valid", "declined", "invalid", "fault"]
"""`valid` and `declined` (a refusal, an overlong request, an empty imported verdict) are final.
After `invalid` (an unreadable reply) or `fault` (no reply) the trial is still unanswered."""

FINAL: tuple[Status, Status] = ("valid", "declined")

Margins = tuple[str | None, ...]
"""A key of `MARGINS` for each criterion, in the sealed order. None where the reply gave no readable one."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """What was read from a judge's reply, or why nothing could be."""

    status: Status
    value: str | float | None = None
    """A key of `MARGINS`, a score, or a text."""
    justification: str = ""
    faults: tuple[str, ...] = ()
    reason: str | None = None
    """Why there is no value, in words for the user."""
    criteria: Margins = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    """One attempt at a trial: the exact request and the raw reply."""

    sitting: str
    key: str
    """From `protocol.call_key`. All attempts at one trial share it."""
    trial: Trial
    verdict: Verdict
    request: str = ""
    """The JSON body that was sent."""
    reply: str = ""
    """The text that the judge wrote."""
    raw: str = ""
    """The whole response body, or the error."""
    served_model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    """US dollars; None where unknown. With no tokens, it is an estimate for a call that was sent and lost."""
    source: Literal["live", "batch", "file", "imported", "inherited"] = "live"
    """`file` answers an exported request; `imported` was made before the seal; `inherited` is from a parent."""
    reading: int = 1
    """The version of the rules by which the reply was read."""
    at: str
    text_digest: str | None = None
    """Set where its texts have been left out. Only the texts with this digest can be filled in again."""

    def without_text(self) -> "Call":
        """Returns the call with its verdict and its figures, and a digest in place of all that may quote the work."""
        if self.text_digest:
            return self
        said = self.verdict
        texts = [self.request, self.reply, self.raw, said.justification, said.faults, said.reason]
        bare = replace(said, justification=said.justification and LEFT_OUT, faults=(), reason=said.reason and LEFT_OUT)
        return replace(self, verdict=bare, request="", reply="", raw="", text_digest=digest(texts))


class Outcome(NamedTuple):
    """A final call without its texts: all that findings need."""

    item: str
    arm: str
    first: Side | None
    judge: str
    draw: int
    value: str | float | None
    """None where the judge declined."""
    served_model: str | None = None
    criteria: Margins = ()

    @property
    def trial(self) -> Trial:
        return Trial(self.item, self.arm, self.first, self.judge, self.draw)


@dataclass(frozen=True, slots=True)
class WatchPlan:
    """What one sitting of a watch asks. It is stored with the sitting."""

    duels: tuple[str, ...]
    """The keys of the items whose duels are asked."""
    scores: tuple[str, ...]
    """The keys of the items that are scored."""
    reset: bool = False
    """Later sittings are set against this one, and earlier ones no longer count."""
    opens_scores: bool = False
    """Later scores are set against these."""

    def draws(self, *, scores: bool) -> range:
        """Returns the numbers of the draws: three where later sittings are set against them, and otherwise one."""
        return range(1, 4 if self.reset or (scores and self.opens_scores) else 2)


@dataclass(frozen=True, slots=True)
class Sitting:
    """One occasion of asking."""

    id: str
    number: int
    """From 1. The first sitting is the finding."""
    opened: str
    sample: int | None = None
    """Where set, only items whose rank is below it are asked."""
    watch: WatchPlan | None = None
    """Where set, a watch opened the sitting, and it asks this in place of the sealed plan."""

    @property
    def is_reset(self) -> bool:
        return self.watch is not None and self.watch.reset


@dataclass(frozen=True, slots=True, kw_only=True)
class Label:
    """One entry in the append-only record of what people did with a duel."""

    item: str
    reviewer: str
    action: Literal["vote", "skip", "undo", "seen"] = "vote"
    """`undo` withdraws the reviewer's vote or skip; `seen` notes that they saw the duel unblinded."""
    steps: int | None = None
    """In the candidate's favour, from -3 to 3."""
    both_bad: bool = False
    note: str = ""
    unblinded: bool = False
    source: Literal["review", "imported", "imported_random"] = "review"
    at: str = ""

    def without_text(self) -> "Label":
        return replace(self, note=self.note and LEFT_OUT)


@dataclass(frozen=True, slots=True)
class Usage:
    """What a study's calls used. Imported and inherited verdicts do not count."""

    calls: int = 0
    """The number of calls, including those that failed."""
    input_tokens: int | None = None
    """The tokens sent, where the provider reported them."""
    output_tokens: int | None = None
    """The tokens received, where the provider reported them."""
    cost: float | None = None
    """US dollars; None unless every call that used tokens has a known price."""
    lost_calls: int = 0
    """The calls that were sent and never answered, whose share of `cost` is an estimate."""


@dataclass(frozen=True)
class Log:
    """Everything that has happened since the seal, as findings need it."""

    sittings: list[tuple[Sitting, list[Outcome]]]
    """In order; there is always a first."""
    labels: list[Label]
    usage: Usage
    problems: Mapping[str, int]
    """The first sitting's trials that have been tried and have no value, counted by their last reason."""
    lookup: SubmissionLookup
    calls: Callable[[str], Iterator[Call]]
    """Whole calls by sitting id. This and `lookup` serve the few findings that read text, while the store is open."""
    duel_costs: Mapping[str, float] = field(default_factory=dict)
    """In a jury, the US dollars that an answer to a duel has cost in the first sitting, by judge, where known."""
    forgotten: frozenset[str] = frozenset()
    """The keys of the items whose task is forgotten."""
