"""Changes to the graded work of an exhibit, whatever its form."""

from collections.abc import Callable
from dataclasses import replace

from workbench.question import Exhibit, ShownFile, ShownTurn

_NOTES = "NOTES.md"


def extended(exhibit: Exhibit, addition: str) -> Exhibit:
    """Adds a paragraph after the output or the last scored turn.

    In a project it goes in a file of notes, so that it breaks no code. Where the speaker only called tools, it is a
    turn of its own.
    """
    caller = next((call.speaker for call in exhibit.calls if call.scored), None)
    if exhibit.turns and caller and not any(turn.scored for turn in exhibit.turns):
        return replace(exhibit, turns=(*exhibit.turns, ShownTurn(caller, addition, True)))
    if exhibit.turns:
        last = max((index for index, turn in enumerate(exhibit.turns) if turn.scored), default=None)
        turns = (
            turn._replace(text=with_paragraph(turn.text, addition)) if index == last else turn
            for index, turn in enumerate(exhibit.turns)
        )
        return replace(exhibit, turns=tuple(turns))
    if exhibit.files:
        files = {file.path: file for file in exhibit.files}
        notes = files.get(_NOTES, ShownFile(_NOTES, ""))
        files[_NOTES] = notes._replace(text=with_paragraph(notes.text, addition))
        return replace(exhibit, files=tuple(sorted(files.values())))
    return replace(exhibit, text=with_paragraph(exhibit.text, addition))


def with_paragraph(text: str, addition: str) -> str:
    return f"{text}\n\n{addition}" if text else addition


def changed(exhibit: Exhibit, change: Callable[[str], str]) -> Exhibit:
    """Applies a change to the output, each scored turn or each file."""
    if exhibit.turns:
        turns = (turn._replace(text=change(turn.text)) if turn.scored else turn for turn in exhibit.turns)
        return replace(exhibit, turns=tuple(turns))
    if exhibit.files:
        return replace(exhibit, files=tuple(file._replace(text=change(file.text)) for file in exhibit.files))
    return replace(exhibit, text=change(exhibit.text))


def with_fewer_calls(exhibit: Exhibit, share: float) -> Exhibit:
    """Keeps only this share of the graded speaker's tool calls, from the start. The others go with their results."""
    own = [index for index, call in enumerate(exhibit.calls) if call.scored]
    dropped = set(own[int(len(own) * share) :])
    return replace(exhibit, calls=tuple(call for index, call in enumerate(exhibit.calls) if index not in dropped))
