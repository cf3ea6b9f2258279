"""What a judge is shown, and the forms of its answer. Nothing here can name a campaign, a task or a score."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

Form = Literal["margin", "score", "text"]

MARGINS: Mapping[str, int] = {
    "A_decisive": 3,
    "A_clear": 2,
    "A_slight": 1,
    "tie": 0,
    "B_slight": -1,
    "B_clear": -2,
    "B_decisive": -3,
}
"""Each answer to a duel, with its steps in favour of seat A."""

MARGIN_NAMES = ("tie", "slight", "clear", "decisive")
"""By number of steps."""

Part = Literal["system", "context", "tool-calls", "task-rubric"]
"""What files may hold besides the brief and the work, and a judge sees only on request."""

PARTS: Mapping[Part, str] = {
    "system": "system instructions",
    "context": "retrieved passages",
    "tool-calls": "tool calls",
    "task-rubric": "task rubrics",
}
"""Each part, with its name in a sentence."""

ProbeStatus = Literal["passed", "failed", "timed_out", "could_not_run"]


class ShownTurn(NamedTuple):
    """A turn of a conversation as the judge sees it. `scored` marks those of the speaker who is graded."""

    speaker: str
    text: str
    scored: bool


class ShownCall(NamedTuple):
    """A tool call as the judge sees it. The call is its speaker's work, and the result is context."""

    name: str
    arguments: str
    result: str | None
    """None where none was recorded."""
    position: int
    """How many of the exhibit's turns come before it. Outside a conversation, 0 is before the text and 1 after."""
    speaker: str
    scored: bool

    @property
    def text(self) -> str:
        """The call on one line, without its result."""
        return f"{self.name}({self.arguments})"


class Source(NamedTuple):
    """A retrieved passage, or a long tool result that both sides got."""

    label: str
    """A passage's number as it was retrieved. `S1` and `R1` name a passage and a result that exhibits refer to."""
    text: str


class Background(NamedTuple):
    """What the judge is told besides the brief and the work. None of it earns anything.

    What both sides share is in the question's background, and what differs is in each exhibit's.
    """

    instructions: str | None = None
    task_rubric: str | None = None
    passages: tuple[Source, ...] = ()
    results: tuple[Source, ...] = ()

    def parts(self) -> Iterator[tuple[str, str]]:
        """Yields the title and the text of each part, in the order in which the judge reads them."""
        if self.instructions:
            yield "System instructions", self.instructions
        if self.task_rubric:
            yield "Rubric for this task", self.task_rubric
        yield from ((f"Passage {label}", text) for label, text in self.passages)
        yield from ((f"Tool result {label}", text) for label, text in self.results)


NO_BACKGROUND = Background()


class ShownFile(NamedTuple):
    """A file of a project as the judge sees it."""

    path: str
    text: str
    cut: int = 0
    """Characters that the sealed size limit took off the end."""


class ProbeResult(NamedTuple):
    """What came of running one command on a project."""

    name: str
    command: str
    status: ProbeStatus
    exit_status: int | None
    output: str
    """The end of what it printed."""


@dataclass(frozen=True, slots=True)
class Exhibit:
    """The part of a submission that a judge may see. Built in `blinding.py`."""

    text: str = ""
    turns: tuple[ShownTurn, ...] = ()
    files: tuple[ShownFile, ...] = ()
    probes: tuple[ProbeResult, ...] = ()
    revised_brief: str | None = None
    calls: tuple[ShownCall, ...] = ()
    background: Background = NO_BACKGROUND
    """The parts in which it differs from the other exhibit."""

    @property
    def steps(self) -> list[ShownTurn | ShownCall]:
        """The turns and the tool calls, in the order in which they happened."""
        placed: list[tuple[int, ShownTurn | ShownCall]] = [(call.position, call) for call in self.calls]
        return [step for _, step in sorted([*placed, *enumerate(self.turns)], key=lambda one: one[0])]

    @property
    def work(self) -> str:
        """The graded text alone, with the graded speaker's tool calls but not their results."""
        texts = [step.text for step in self.steps if step.scored]
        if not self.turns:
            texts += [file.text for file in self.files] or [self.text] * bool(self.text)
        return "\n\n".join(texts)


class Criterion(NamedTuple):
    """One quality on which a duel gets a margin of its own."""

    name: str
    text: str


class Layout(NamedTuple):
    """How a question is laid out in a request."""

    placement: Literal["user", "system"] = "user"
    """Where the rules go: after the material in the user turn, or in the system turn."""
    fence: bool = True
    """Whether each part of the material lies between tags that it cannot forge."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    """All that is put to a judge in one call, before it is worded."""

    form: Form
    rubric: str
    """For the form `text`, the instruction."""
    prompts: Mapping[str, str]
    """The sealed wording, by the keys of `prompts.WORDING`."""
    brief: str | None
    reference: str | None
    exhibits: tuple[Exhibit, ...]
    """Seats A and B of a duel, or the one exhibit to score."""
    range: tuple[float, float]
    background: Background = NO_BACKGROUND
    """The parts that the exhibits share."""
    calls_shown: bool = False
    """Whether tool calls are shown, so that an exhibit with none is known to have made none."""
    layout: Layout | None = None
    """Set only by studies of the layout; otherwise the judge's own holds."""
    criteria: tuple[Criterion, ...] = ()
    """Only in duels."""
    reply_tokens: int | None = None
    """The likely length of a text reply, for the quote. By default it is that of the exhibit."""

    @property
    def criterion_names(self) -> list[str]:
        return [criterion.name for criterion in self.criteria]


class Request(NamedTuple):
    """A question in words, ready to send."""

    system: str | None
    user: str
    form: Form
