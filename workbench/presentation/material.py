"""Titles each piece of what a judge saw, and of what it did not, for the pages and the reports alike."""

import json
from collections.abc import Collection
from typing import Literal, NamedTuple

from workbench.blinding import WITHHELD_ROLES, Material
from workbench.campaign import Submission, ToolCall
from workbench.errors import count
from workbench.question import Background, Exhibit, ShownCall, ShownTurn

RESULT = "Result · context, not scored"
_LONG_CHARACTERS, _LONG_LINES = 400, 6


class Piece(NamedTuple):
    """A stretch of users' text with its title."""

    kind: Literal["brief", "background", "context", "work", "call", "file", "probe", "absent"]
    title: str = ""
    text: str = ""
    remark: str = ""
    status: str = ""
    """How a probe ended."""
    result: str | None = None
    """What a tool call returned."""


class Pieces(NamedTuple):
    """An exhibit's pieces, in groups that can each be set against another exhibit's."""

    brief: list[Piece]
    background: list[Piece]
    probes: list[Piece]
    steps: list[Piece]
    """The turns or the text, with the tool calls in their places."""
    files: list[Piece]


def is_long(text: str) -> bool:
    """Tells whether a passage or a result is long enough to be folded."""
    return len(text) > _LONG_CHARACTERS or text.count("\n") >= _LONG_LINES


def fold_note(text: str) -> str:
    """Says how long a folded text is, and how it begins."""
    return f"{count(len(text), 'character')}: {' '.join(text[:200].split())[:90]}…"


def shared_pieces(material: Material) -> list[Piece]:
    """Lists what the judge is told once, for all exhibits."""
    given = (("Brief", material.brief), ("Reference answer", material.reference))
    return [*(Piece("brief", title, text) for title, text in given if text), *_background(material.background)]


def pieces_of(exhibit: Exhibit) -> Pieces:
    steps = [_turn(step) if isinstance(step, ShownTurn) else _call(step, bool(exhibit.turns)) for step in exhibit.steps]
    if not exhibit.turns and not exhibit.files:
        empty = "No text: the reply is only tool calls." if exhibit.calls else "Empty: no work was produced."
        text = Piece("work", "Reply" if exhibit.calls else "", exhibit.text, "" if exhibit.text.strip() else empty)
        steps.insert(sum(not call.position for call in exhibit.calls), text)
    return Pieces(
        [Piece("context", "This side's own brief", exhibit.revised_brief)] if exhibit.revised_brief else [],
        _background(exhibit.background),
        [
            Piece("probe", f"Probe: {name}", f"$ {command}\n{output}", f"Exit status {code}." if code else "", status)
            for name, command, status, code, output in exhibit.probes
        ],
        steps,
        [
            Piece("file", path, text, f"The sealed size limit cut the last {count(cut, 'character')}." if cut else "")
            for path, text, cut in exhibit.files
        ],
    )


def _background(background: Background) -> list[Piece]:
    return [Piece("background", title, text) for title, text in background.parts()]


def _turn(turn: ShownTurn) -> Piece:
    if turn.scored:
        return Piece("work", turn.speaker, turn.text)
    return Piece("context", f"{turn.speaker} · context, not scored", turn.text)


def _call(call: ShownCall, conversation: bool) -> Piece:
    title = f"{call.speaker} calls {call.name}" if conversation else f"Tool call: {call.name}"
    title += "" if call.scored else " · context, not scored"
    remark = "No result is on record." if call.result is None else ""
    return Piece("call", title, call.arguments, remark, result=call.result)


def withheld_texts(submission: Submission, shown: Collection[str]) -> dict[str, str]:
    """Returns what a submission holds and the judge was not shown, by title. It is for the operator alone."""
    parts = {
        ("system", "System instructions"): submission.system,
        ("task-rubric", "Rubric for this task"): submission.task_rubric,
        ("context", "Retrieved passages"): "\n\n".join(f"[{n}] {text}" for n, text in enumerate(submission.context, 1)),
        ("tool-calls", "Tool calls"): "\n\n".join(map(_with_result, submission.tool_calls)),
    }
    turns = (f"{role}: {content}" for role, content in submission.messages if role.casefold() in WITHHELD_ROLES)
    texts = {title: text for (part, title), text in parts.items() if part not in shown} | {
        "Trace": submission.trace,
        "System and tool turns": "\n\n".join(turns),
        "Other fields": json.dumps(dict(submission.extra), indent=2, ensure_ascii=False) if submission.extra else "",
        "Not in this workspace": "" if submission.is_whole else "The bundle that brought this campaign left them out.",
    }
    return {title: text for title, text in texts.items() if text}


def _with_result(call: ToolCall) -> str:
    return f"{call.name}({call.arguments})" + ("" if call.result is None else f"\n→ {call.result}")
