"""Campaigns: the immutable work of one version of a system."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from workbench.digest import digest

DEFAULT_TARGET_ROLE = "assistant"


class Turn(NamedTuple):
    """One message of a conversation."""

    role: str
    content: str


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
)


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

    trace: str | None = None
    """Reasoning, system prompts and tool history: for people, never for the judge."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Every other field, as plain JSON values. Withheld like the trace."""
    withheld_digest: str | None = None
    """Stands in for the trace and the extra fields where a bundle left them out."""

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

    @property
    def has_work(self) -> bool:
        return bool(self.output or self.messages or self.files)

    def same_work(self, other: "Submission") -> bool:
        """Tells whether two submissions hold the same work, apart from white space at the ends."""
        mine, theirs = (
            ([turn.content.strip() for turn in one.messages] or [(one.output or "").strip()], one.files)
            for one in (self, other)
        )
        return mine == theirs

    def to_record(self, *, withheld: bool = True) -> dict[str, Any]:
        """Returns JSON values. Empty fields are left out, so that a field added later changes no earlier digest."""
        record = {name: value for name in _PLAIN_FIELDS if (value := getattr(self, name)) is not None}
        if self.messages:
            record["messages"] = [turn._asdict() for turn in self.messages]
        if self.files:
            record["files"] = [file._asdict() for file in self.files]
        if self.failed:
            record["failed"] = True
        private = {name: value for name, value in (("trace", self.trace), ("extra", dict(self.extra))) if value}
        if private:
            return record | (private if withheld else {"withheld_digest": digest(private)})
        if self.withheld_digest:
            record["withheld_digest"] = self.withheld_digest
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Submission":
        parts: dict[str, Any] = {
            "messages": tuple(Turn(**turn) for turn in record.get("messages", ())),
            "files": tuple(ProjectFile(**file) for file in record.get("files", ())),
        }
        return cls(**{**record, **parts})


SubmissionLookup = Callable[[str, str], Submission]
"""Fetches a submission by its campaign's digest and its key."""


def is_role(turn: Turn, role: str) -> bool:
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
        rows = [digest(submission.to_record(withheld=False)) for submission in self.submissions.values()]
        return digest({"submissions": rows, "derived_ids": self.derived_ids, "scorer": self.scorer})

    @cached_property
    def models(self) -> list[str]:
        return sorted({submission.model for submission in self.submissions.values() if submission.model})
