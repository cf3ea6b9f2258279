"""Writing to the terminal, and asking it. Results go to stdout; everything else goes to stderr."""

import json
import os
import re
import shutil
import sys
import textwrap
from contextlib import suppress
from typing import Any, TextIO

from workbench.errors import WorkbenchError

DONE, FAILED, BAD_INPUT, UNFINISHED = 0, 1, 2, 3

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LEAD = re.compile(r"! |  \S.*?\s{2,}|  ")


def _write(text: str, stream: TextIO) -> None:
    """Prints text wrapped to the terminal, with escape codes made harmless, since users' text can hold them."""
    text = _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)
    if stream.isatty():
        width = min(shutil.get_terminal_size().columns, 120)
        text = "\n".join(_wrapped(line, width) for line in text.split("\n"))
    _print(text, stream)


def _print(text: str, stream: TextIO) -> None:
    """Prints a line. A reader that has left, as `head` does, changes no exit status, but a lost result is an error."""
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        discard(stream)
        if stream is sys.stdout and not isinstance(error, BrokenPipeError):
            raise WorkbenchError("cannot_write", f"Could not write the result to stdout: {error.strerror}.") from None


def discard(stream: TextIO) -> None:
    """Sends a broken stream to the null device, since Python would otherwise fail again when it flushes at exit."""
    null = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, stream.fileno())
    os.close(null)


def _wrapped(line: str, width: int) -> str:
    lead = _LEAD.match(line)
    indent = " " * min(lead.end() if lead else 0, width // 2)
    return textwrap.fill(line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)


def say(text: str) -> None:
    """Prints a remark, on stderr."""
    _write(text, sys.stderr)


def out(text: str) -> None:
    """Prints a result, on stdout."""
    _write(text, sys.stdout)


def out_json(value: Any) -> None:
    _print(json.dumps(value, allow_nan=False), sys.stdout)


def show_result(result: Any, as_json: bool | None, details: bool | None = None) -> None:
    """Prints any result, as JSON or in words."""
    from workbench.api.types import plain
    from workbench.presentation.facts import as_text

    if as_json:
        out_json(plain(result))
    else:
        out(as_text(result, details=bool(details)))


def fail(code: str, message: str, as_json: bool) -> None:
    say(f"Error: {message}")
    if as_json:
        with suppress(WorkbenchError):  # stdout is full, and stderr has the message
            out_json({"error": {"code": code, "message": message}})


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask(question: str) -> bool:
    """Asks the user for a yes. A script is never taken to agree."""
    if not can_ask():
        return False
    say(question)
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().casefold() in ("y", "yes")
