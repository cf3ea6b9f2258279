"""What a judge is shown, and the forms of its answer. Nothing here can name a campaign, a task or a score."""

from collections.abc import Mapping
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

ProbeStatus = Literal["passed", "failed", "timed_out", "could_not_run"]


class ShownTurn(NamedTuple):
    """A turn of a conversation as the judge sees it. `scored` marks those of the speaker who is graded."""

    speaker: str
    text: str
    scored: bool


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

    @property
    def work(self) -> str:
        """The graded text alone."""
        if self.turns:
            return "\n\n".join(turn.text for turn in self.turns if turn.scored)
        return "\n\n".join(file.text for file in self.files) if self.files else self.text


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
    layout: Layout | None = None
    """Set only by studies of the layout; otherwise the judge's own holds."""


class Request(NamedTuple):
    """A question in words, ready to send."""

    system: str | None
    user: str
    form: Form
