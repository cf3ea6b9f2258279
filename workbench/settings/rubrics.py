"""The ready rubrics, and reading the user's own."""

import io
import os
from pathlib import Path

from workbench.decoding import open_text
from workbench.errors import WorkbenchError
from workbench.messages import setting

_RUBRIC = setting("rubric")

RUBRICS = {
    "general": (
        "Judge the work as the person who set the task would, in this order of weight:\n"
        "1. Correctness: no false statements, invented facts or faulty reasoning.\n"
        "2. Completeness: it does all that the brief asks, and keeps to its limits.\n"
        "3. Usefulness: it is specific, and can be acted on as it stands.\n"
        "4. Clarity: it is easy to follow, with no filler.\n"
        "A confident error is worse than an honest gap."
    ),
    "code": (
        "Judge the code as its next maintainer would, in this order of weight:\n"
        "1. It works: it does what the brief asks, edge cases included. Running it outweighs reading it.\n"
        "2. It is safe: no lost data, leaked secrets or unchecked input.\n"
        "3. It is complete: no stubs, and no claims in comments or docs that the code does not keep.\n"
        "4. It is plain: clear names, and no more code than the task needs.\n"
        "Polish earns nothing where the code fails."
    ),
    "support-conversation": (
        "Judge the support given as the customer and the company would, in this order of weight:\n"
        "1. Accuracy: policies and facts are right, and nothing is promised that cannot be kept.\n"
        "2. Resolution: the real problem is solved, or the customer has a concrete next step.\n"
        "3. Listening: it uses what the customer said, and asks only for what it needs.\n"
        "4. Tone: courteous and brief, in the customer's language.\n"
        "Warmth does not make up for a wrong answer."
    ),
    "summary": (
        "Judge the summary as a reader who will not see the source would, in this order of weight:\n"
        "1. Faithfulness: every claim is supported by the source, with nothing added or distorted.\n"
        "2. Coverage: the points that matter most are there.\n"
        "3. Economy: it keeps to the length asked for, without repetition or trivia.\n"
        "4. Coherence: it reads well on its own."
    ),
}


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
