"""Tells a missing toolchain, which is no fault of the submission, from a failure."""

import re
import shlex
from contextlib import suppress

_BEFORE_A_PROGRAM = re.compile(r"if|then|elif|else|while|until|do|!|\{|time|exec|env|timeout|nice|\w+=.*|\d+[smh]?")


def programs_reported_missing(command: str, output: str) -> list[str]:
    """Only programs that the operator's command itself starts, from outside the copy.

    A submission can print anything, so the caller must still check that they are absent.
    """
    return [
        program
        for program in _programs(command)
        if (program.startswith("/") or "/" not in program)
        and re.search(rf"(?<![\w/.-]){re.escape(program)}['’]?: (?:(?:command )?not found|No such file)", output)
    ]


def _programs(command: str) -> list[str]:
    words = shlex.shlex(command.replace("\n", "\n;"), posix=True, punctuation_chars=True)
    words.whitespace_split = True
    programs, expected = [], True
    with suppress(ValueError):  # The shell reports an open quote itself.
        for word in words:
            if word and not word.strip(";&|("):
                expected = True
            elif expected and not _BEFORE_A_PROGRAM.fullmatch(word):
                programs.append(word)
                expected = False
    return programs
