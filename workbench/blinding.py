"""The one place where submissions become exhibits. It reads the permitted fields, and no others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from workbench.background import share_context
from workbench.campaign import ProjectFile, Submission, ToolCall, Turn, is_role
from workbench.question import (
    NO_BACKGROUND,
    Background,
    Exhibit,
    Part,
    ProbeResult,
    ShownCall,
    ShownFile,
    ShownTurn,
    Source,
)
from workbench.redaction import REDACTED

WITHHELD_ROLES = frozenset({"system", "developer", "tool", "function"})


class Material(NamedTuple):
    """All that a judge may see of one task."""

    brief: str | None
    reference: str | None
    exhibits: tuple[Exhibit, ...]
    """In the order in which the submissions were given."""
    background: Background = NO_BACKGROUND
    """The instructions, task rubric, passages and tool results that the exhibits share."""


@dataclass(frozen=True)
class Blinder:
    """Turns submissions into what a judge may see, under a protocol's rules."""

    redact: Callable[[str], str]
    target_role: str
    max_project_chars: int
    show: Sequence[Part] = ()

    def material(self, submissions: Sequence[Submission], probes: Sequence[Sequence[ProbeResult]] = ()) -> Material:
        """Blinds one submission, or the two of a duel. Nothing in the result depends on which came first."""
        briefs = distinct(submission.prompt for submission in submissions)
        brief = briefs[0] if len(briefs) == 1 else None
        conversation = any(submission.messages for submission in submissions)
        exhibits = []
        for submission, results in zip(submissions, probes or [()] * len(submissions), strict=True):
            own_brief = (submission.revised_prompt or (None if brief else submission.prompt) or "").strip()
            exhibit = replace(
                self._work(submission, conversation, brief),
                revised_brief=self.redact(own_brief) if own_brief and own_brief != brief else None,
                probes=tuple(result._replace(output=self.redact(result.output)) for result in results),
                background=self._background(submission),
            )
            exhibits.append(exhibit)
        references = distinct(submission.reference for submission in submissions)
        reference = self.redact("\n\nOr:\n\n".join(references)) or None
        shown_brief = self.redact(brief) if brief else None
        if all(exhibit.turns and exhibit.turns[0].text.strip() == shown_brief for exhibit in exhibits):
            shown_brief = None
        shared, own = share_context(exhibits)
        return Material(shown_brief, reference, own, shared)

    def _background(self, submission: Submission) -> Background:
        def shown(part: Part, text: str | None) -> str | None:
            return self.redact(text.strip()) or None if text and part in self.show else None

        passages = enumerate(submission.context if "context" in self.show else (), 1)
        return Background(
            instructions=shown("system", submission.system),
            task_rubric=shown("task-rubric", submission.task_rubric),
            passages=tuple(Source(str(number), self.redact(text.strip())) for number, text in passages),
        )

    def _work(self, submission: Submission, conversation: bool, brief: str | None) -> Exhibit:
        calls = submission.tool_calls if "tool-calls" in self.show else ()
        if submission.files or not conversation:
            shown = tuple(self._call(call, min(call.position, 1)) for call in calls)
            if submission.files:
                return Exhibit(files=self._files(submission.files), calls=shown)
            return Exhibit(text=self.redact(submission.output or ""), calls=shown)
        turns, added = submission.messages, 0
        if not turns:
            # A single output that meets a conversation takes its form, or the form would give the side away.
            asked = [Turn("user", text) for text in [submission.prompt or brief] if text]
            reply = [Turn(self.target_role, submission.output or "")] if submission.output or not calls else []
            turns, added = (*asked, *reply), len(asked)
        return Exhibit(
            turns=tuple(self._turn(turn) for turn in turns if self._shown(turn)),
            calls=tuple(self._call(call, sum(map(self._shown, turns[: call.position + added]))) for call in calls),
        )

    def _call(self, call: ToolCall, position: int) -> ShownCall:
        speaker, arguments, scored = self._turn(Turn(call.role, call.arguments))
        result = call.result and self.redact(call.result)
        return ShownCall(self.redact(call.name), arguments, result, position, speaker, scored)

    def _shown(self, turn: Turn) -> bool:
        return turn.role.casefold() not in WITHHELD_ROLES or is_role(turn, self.target_role)

    def _turn(self, turn: Turn) -> ShownTurn:
        scored = is_role(turn, self.target_role)
        speaker = self.redact(turn.role.casefold())
        if speaker == REDACTED:
            speaker = "scored speaker" if scored else "other speaker"
        return ShownTurn(speaker, self.redact(turn.content), scored)

    def _files(self, files: Sequence[ProjectFile]) -> tuple[ShownFile, ...]:
        shown = sorted((self.redact(file.path), self.redact(file.text)) for file in files)
        most = common_length([len(text) for _, text in shown], self.max_project_chars)
        return tuple(ShownFile(path, text[:most], max(len(text) - most, 0)) for path, text in shown)


def distinct(texts: Iterable[str | None]) -> list[str]:
    """Returns the texts that differ by more than white space at their ends, sorted so as to hide their sides."""
    return sorted({text.strip() for text in texts if text and text.strip()})


def common_length(lengths: Sequence[int], budget: int) -> int:
    """Returns the greatest length to which the longest files can be cut so that all of them fit the budget."""
    for index, length in enumerate(sorted(lengths)):
        share = budget // (len(lengths) - index)
        if length > share:
            return share
        budget -= length
    return max(lengths)
