"""Campaigns: the immutable work of one version of a system."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from workbench.digest import digest

DEFAULT_TARGET_ROLE = "assistant"

PartName = Literal["system", "context", "tool_calls", "task_rubric"]
PARTS: tuple[PartName, ...] = ("system", "context", "tool_calls", "task_rubric")
"""The fields of a submission that a judge sees only on request."""


class Turn(NamedTuple):
    """One message of a conversation."""

    role: str
    content: str


class ToolCall(NamedTuple):
    """One call of a tool with its result, in the same form whichever vendor's file it came from."""

    name: str
    arguments: str = "{}"
    """JSON with sorted keys, or the text as it was written where that is not JSON."""
    result: str | None = None
    """None where the file holds no result."""
    position: int = 0
    """How many of the submission's `messages` come before it. Beside a plain output, 0 is before it and 1 after."""
    role: str = DEFAULT_TARGET_ROLE
    """The speaker who made the call."""


class ProjectFile(NamedTuple):
    """A text file of a folder submission; `path` is relative to the task's folder, with forward slashes."""

    path: str
    text: str
    executable: bool = False


_PLAIN_FIELDS = (
    "task_id",
    "sample",
    "prompt",
    "output",
    "score",
    "revised_prompt",
    "reference",
    "category",
    "cluster",
    "model",
    "row_digest",
    "work_digest",
    "calls_digest",
)
_WITHOUT_TEXT = {"task_id", "sample", "row_digest", "work_digest", "calls_digest"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Submission:
    """One system's work on one task: an `output`, a conversation in `messages`, or a project in `files`."""

    task_id: str
    sample: str | None = None
    prompt: str | None = None
    output: str | None = None
    messages: tuple[Turn, ...] = ()
    files: tuple[ProjectFile, ...] = ()
    score: float | None = None
    revised_prompt: str | None = None
    reference: str | None = None
    category: str | None = None
    cluster: str | None = None
    model: str | None = None
    failed: bool = False
    """The producing system failed on this task."""

    system: str | None = None
    """The system's instructions."""
    context: tuple[str, ...] = ()
    """The retrieved passages."""
    tool_calls: tuple[ToolCall, ...] = ()
    task_rubric: str | None = None
    part_digests: Mapping[PartName, str] = field(default_factory=dict)
    """Stands in for each of those four parts where a bundle left it out."""

    trace: str | None = None
    """Reasoning, metadata, and system and tool turns as the file had them: for people, never for the judge."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Every other field as plain JSON values, and the columns that parts came from. Withheld like the trace."""
    withheld_digest: str | None = None
    """Stands in for the trace and the extra fields where a bundle left them out."""

    row_digest: str | None = None
    """Set where all but the key has been left out. It is what the whole row adds to the campaign's digest."""
    work_digest: str | None = None
    """Set with it, so that a later campaign can be seen to hold the same work."""
    calls_digest: str | None = None
    """Set with it too, where the work had tool calls."""

    @property
    def key(self) -> str:
        """The task id and the sample, which together are unique within a campaign."""
        return self.task_id if self.sample is None else f"{self.task_id}\x1f{self.sample}"

    def text(self, target_role: str) -> str:
        """Returns all of the work that is graded, as one text."""
        if self.messages:
            return "\n\n".join(turn.content for turn in self.messages if is_role(turn, target_role))
        if self.files:
            return "\n\n".join(file.text for file in self.files)
        return self.output or ""

    def steps(self, target_role: str) -> list[Turn | ToolCall]:
        """Returns the turns and the tool calls in the order in which they happened. A plain output is one turn."""
        said = self.output or not self.tool_calls  # a reply that is only calls has no turn
        turns = self.messages or ([Turn(target_role, self.output or "")] if said else [])
        placed: list[tuple[float, Turn | ToolCall]] = [(call.position - 0.5, call) for call in self.tool_calls]
        placed += enumerate(turns)
        return [step for _, step in sorted(placed, key=lambda pair: pair[0])]

    @property
    def parts(self) -> tuple[PartName, ...]:
        """The parts that its file held, even those that a bundle has since left out."""
        return tuple(part for part in PARTS if getattr(self, part) or part in self.part_digests)

    def without_parts(self) -> "Submission":
        return replace(self, system=None, context=(), tool_calls=(), task_rubric=None, part_digests={})

    @property
    def is_whole(self) -> bool:
        """Whether no bundle has left anything out of it."""
        return self.has_text and not self.withheld_digest and not self.part_digests

    @property
    def has_text(self) -> bool:
        return self.row_digest is None

    @property
    def digest(self) -> str:
        """The digest of its row, which is the same whatever a bundle has left out."""
        return self.row_digest or digest(self.to_record(withheld=False))

    def without_text(self) -> "Submission":
        """Returns only its key and its digests."""
        return Submission(
            task_id=self.task_id,
            sample=self.sample,
            row_digest=self.digest,
            work_digest=self._work(),
            calls_digest=self._calls(),
        )

    def same_calls(self, other: "Submission") -> bool:
        """Tells whether two submissions made the same tool calls, whatever a bundle has left out of either."""
        return self._calls() == other._calls()

    def _calls(self) -> str | None:
        return self.calls_digest or self._part_records(()).get("part_digests", {}).get("tool_calls")

    def completed_by(self, other: "Submission") -> "Submission":
        """Fills in what a bundle left out from another copy of the same submission."""
        if not self.has_text:
            return other if other.has_text else self
        if not other.has_text:
            return self
        found: dict[str, Any] = {part: getattr(other, part) for part in self.part_digests if getattr(other, part)}
        if self.withheld_digest and not other.withheld_digest:
            found |= {"trace": other.trace, "extra": other.extra, "withheld_digest": None}
        absent = {part: stand_in for part, stand_in in self.part_digests.items() if part not in found}
        return replace(self, **found, part_digests=absent)

    @property
    def has_work(self) -> bool:
        return bool(self.output or self.messages or self.files)

    def same_work(self, other: "Submission") -> bool:
        """Tells whether two submissions hold the same work, apart from white space at the ends."""
        return self._said() == other._said() if self.has_text and other.has_text else self._work() == other._work()

    def _said(self) -> tuple[list[str], tuple[ProjectFile, ...]]:
        return [turn.content.strip() for turn in self.messages] or [(self.output or "").strip()], self.files

    def _work(self) -> str | None:
        return digest([self.key, *self._said()]) if self.has_text else self.work_digest

    def to_record(self, *, withheld: bool = True, shown: Collection[str] = ()) -> dict[str, Any]:
        """Returns JSON values. Empty fields are left out, so that a field added later changes no earlier digest.

        Without `withheld`, digests stand in for the trace, the extra fields and each part that is not in `shown`.
        The campaign's digest is the same whichever of them a record holds.
        """
        record = {name: value for name in _PLAIN_FIELDS if (value := getattr(self, name)) is not None}
        if self.messages:
            record["messages"] = [turn._asdict() for turn in self.messages]
        if self.files:
            record["files"] = [file._asdict() for file in self.files]
        if self.failed:
            record["failed"] = True
        record |= self._part_records(PARTS if withheld else shown)
        private = {name: value for name, value in (("trace", self.trace), ("extra", dict(self.extra))) if value}
        if private:
            return record | (private if withheld else {"withheld_digest": digest(private)})
        if self.withheld_digest:
            record["withheld_digest"] = self.withheld_digest
        return record

    def _part_records(self, kept: Collection[str]) -> dict[str, Any]:
        record: dict[str, Any] = {}
        digests = dict(self.part_digests)
        values = (self.system, list(self.context), [call._asdict() for call in self.tool_calls], self.task_rubric)
        for part, value in zip(PARTS, values, strict=True):
            if value and part in kept:
                record[part] = value
            elif value:
                digests[part] = digest(value)
        return record | {"part_digests": digests} if digests else record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Submission":
        typed: dict[str, Any] = {
            "messages": tuple(Turn(**turn) for turn in record.get("messages", ())),
            "files": tuple(ProjectFile(**file) for file in record.get("files", ())),
            "context": tuple(record.get("context", ())),
            "tool_calls": tuple(ToolCall(**call) for call in record.get("tool_calls", ())),
        }
        if record.get("row_digest") is not None and record.keys() - _WITHOUT_TEXT:
            raise ValueError("a row without its text holds fields that no digest covers")
        return cls(**{**record, **typed})


SubmissionLookup = Callable[[str, str], Submission]
"""Fetches a submission by its campaign's digest and its key."""


def is_role(turn: Turn | ToolCall, role: str) -> bool:
    return turn.role.casefold() == role.casefold()


class Scorer(NamedTuple):
    """Who gave a campaign its scores, where the workbench did."""

    instrument: str
    """The digest of the judges, rubric, prompts and range."""
    simulated: bool
    low: float
    high: float


@dataclass(frozen=True)
class Campaign:
    """The submissions of one version of a system.

    It is known by its digest, which covers neither its name nor the order of its rows.
    """

    name: str
    submissions: Mapping[str, Submission]
    derived_ids: bool = False
    """The file had no ids, so each was made from the task's trimmed prompt."""
    scorer: Scorer | None = None

    @classmethod
    def of(
        cls, name: str, submissions: Iterable[Submission], *, derived_ids: bool = False, scorer: Scorer | None = None
    ) -> "Campaign":
        """Builds a campaign in the order of its keys.

        Readers refuse duplicates first, since they can name the lines.
        """
        ordered = sorted(submissions, key=lambda submission: submission.key)
        by_key = {submission.key: submission for submission in ordered}
        if len(by_key) != len(ordered):
            raise ValueError("two submissions share a task id and sample")
        return cls(name, by_key, derived_ids, scorer)

    @cached_property
    def digest(self) -> str:
        rows = [submission.digest for submission in self.submissions.values()]
        return digest({"submissions": rows, "derived_ids": self.derived_ids, "scorer": self.scorer})

    @cached_property
    def parts(self) -> tuple[PartName, ...]:
        """The parts that any of its submissions has."""
        found = {part for submission in self.submissions.values() for part in submission.parts}
        return tuple(part for part in PARTS if part in found)

    def without_parts(self) -> "Campaign":
        """Returns the campaign as the first release read its file, and so with the digest that its seals name.

        That release knew no parts. Readers therefore add them beside the trace and extra fields, and change neither.
        """
        if not self.parts:
            return self
        return replace(self, submissions={key: one.without_parts() for key, one in self.submissions.items()})

    @cached_property
    def models(self) -> list[str]:
        return sorted({submission.model for submission in self.submissions.values() if submission.model})
