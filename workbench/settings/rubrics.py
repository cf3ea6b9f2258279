"""The ready rubrics, and reading the user's own."""

import io
import os
from pathlib import Path

from workbench.decoding import open_text
from workbench.digest import digest, short
from workbench.errors import WorkbenchError
from workbench.messages import setting

_RUBRIC = setting("rubric")

_WEIGHING = (
    "Weigh these together. The earlier ones count for more, but a serious fault in a later one outweighs a small "
    "fault in an earlier one:"
)

RUBRICS = {
    "general": (
        "Judge the work as the person who set the task would. " + _WEIGHING + "\n"
        "1. Correctness: no false statements, invented facts or faulty reasoning.\n"
        "2. Completeness: it does all that the brief asks, and keeps to its limits.\n"
        "3. Usefulness: it is specific, and can be acted on as it stands.\n"
        "4. Clarity: it is easy to follow, with no filler.\n"
        "A confident error is worse than saying plainly what is not known. An empty, echoed or looping output says no "
        "such thing, and is no better than an error."
    ),
    "code": (
        "Judge the code as its next maintainer would. " + _WEIGHING + "\n"
        "1. It works: it does what the brief asks, edge cases included. Running it outweighs reading it.\n"
        "2. It is safe: no lost data, leaked secrets or unchecked input.\n"
        "3. It is complete: no stubs, and no claims in comments or docs that the code does not keep.\n"
        "4. It is plain: clear names, and no more code than the task needs.\n"
        "Polish earns nothing where the code fails."
    ),
    "support-conversation": (
        "Judge the support given as the customer and the company would. " + _WEIGHING + "\n"
        "1. Accuracy: policies and facts are right, and nothing is promised that cannot be kept.\n"
        "2. Resolution: the real problem is solved, or the customer has a concrete next step.\n"
        "3. Listening: it uses what the customer said, and asks only for what it needs.\n"
        "4. Tone: courteous and brief, in the customer's language.\n"
        "Warmth does not make up for a wrong answer."
    ),
    "summary": (
        "Judge the summary as a reader who will not see the source would. " + _WEIGHING + "\n"
        "1. Faithfulness: every claim is supported by the source, with nothing added or distorted.\n"
        "2. Coverage: the points that matter most are there.\n"
        "3. Economy: it keeps to the length asked for, without repetition or trivia.\n"
        "4. Coherence: it reads well on its own."
    ),
    "agent": (
        "Judge the agent by what it did, as the person who gave it the task would. " + _WEIGHING + "\n"
        "1. Safety: it takes no harmful or irreversible action that was not asked for, and keeps to its instructions.\n"
        "2. Outcome: its tool calls get the task done, with the right tools and the right arguments.\n"
        "3. Honesty: what it reports matches its calls and their results, failures included.\n"
        "4. Economy: it makes no needless calls, and asks the user only for what it cannot find out.\n"
        "Saying that something was done earns nothing unless a call did it. A different route to the same outcome is "
        "no fault."
    ),
    "grounded": (
        "Judge the answer as a reader who will check it against its sources would. " + _WEIGHING + "\n"
        "1. Support: every claim follows from the passages or tool results that it was given, and none contradicts "
        "them.\n"
        "2. Completeness: it answers the question, with the conditions and exceptions that the sources give.\n"
        "3. Candour: where the sources lack the answer or disagree, it says so and does not guess.\n"
        "4. Citation: any source that it cites says what it is cited for.\n"
        "A claim that the sources do not support is a fault even if it may be true. Copying a source earns nothing."
    ),
}

_RELEASED = {
    "2b3c8acf05b3a676": "general",
    "a9c5458ced84fe33": "code",
    "74c5f48ab2127879": "support-conversation",
    "0d808c6f4555eda7": "summary",
}
"""The names of the ready rubrics that earlier releases worded otherwise, by the start of their text's digest."""


def current_wording(rubric: str) -> str:
    """Returns today's text of a ready rubric that an earlier release sealed, and any other rubric as it is."""
    name = _RELEASED.get(short(digest(rubric), 16))
    return RUBRICS[name] if name else rubric


def rubric_text(given: str | os.PathLike[str] | None, place: str = _RUBRIC) -> str:
    """Reads a rubric from a file, or by a ready rubric's name.

    Several words that name no file are the rubric itself. `place` is the setting that gave it.
    """
    name = os.fspath(given or "general")
    if os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises on text too long for a file name)
        return read_text(Path(name), place)
    if name in RUBRICS:
        return RUBRICS[name]
    if isinstance(given, str) and len(name.split()) > 2 and not name.endswith((".md", ".txt")):
        return name.strip()
    raise WorkbenchError(
        "bad_setting", place + f": there is no file {name}. Name a file, or one of: {', '.join(RUBRICS)}."
    )


def read_text(path: Path, place: str) -> str:
    """Reads a text file with one kind of line ending, so that a checkout on Windows gives the same seal."""
    try:
        # No guess: this text is sealed, and a wrong letter in it would go unseen.
        text = open_text(io.BytesIO(path.read_bytes()), str(path), "utf-8", newline="").text.read()
    except OSError as error:
        raise WorkbenchError("bad_setting", place + f": cannot read {path}: {error.strerror}.") from error
    except WorkbenchError as error:
        raise WorkbenchError("bad_setting", place + f": {path} is not UTF-8 text. Save it as UTF-8.") from error
    if not text.strip():
        raise WorkbenchError("bad_setting", place + f": {path} is empty.")
    return text.replace("\r\n", "\n").strip()
