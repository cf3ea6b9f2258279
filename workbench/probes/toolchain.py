"""Tells a missing toolchain, which is no fault of the submission, from a failure."""

import re
import shlex
from contextlib import suppress

_BEFORE_A_PROGRAM = re.compile(r"if|then|elif|else|while|until|do|!|\{|time|exec|env|timeout|nice|\w+=.*|\d+[smh]?")
# Any other module after -m may be the submission's own.
_PYTHON_TOOL = re.compile(r"(\S*python[\d.]*) +-m +(pytest|mypy|ruff|flake8|pylint|black|coverage|pip|build|tox)(?!\S)")


def reported_missing(command: str, output: str) -> dict[str, str]:
    """Finds tools that the operator's command starts from outside the copy, and that the output says are missing.

    A submission can print anything, so each comes with a command that succeeds if the tool is there.
    """
    programs = [program for program in _programs(command) if program.startswith("/") or "/" not in program]
    checks = {
        program: f"command -v {shlex.quote(program)}"
        for program in programs
        if re.search(rf"(?<![\w/.-]){re.escape(program)}['’]?: (?:(?:command )?not found|No such file)", output)
    }
    return checks | {
        module: f"{shlex.quote(python)} -I -c 'import {module}'"
        for python, module in _PYTHON_TOOL.findall(command)
        if python in programs and f"No module named {module}\n" in output
    }


def _programs(command: str) -> list[str]:
    """Lists the programs that a shell command starts."""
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
