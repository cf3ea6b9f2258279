"""Decides which files probes find in a submission's copy."""

import re
from collections.abc import Iterable
from functools import cache

from workbench.campaign import ProjectFile, Submission, is_role
from workbench.protocol import Probe

_NAMED_SOLUTION = re.compile(r"\bsolution\.([A-Za-z0-9]{1,10})\b")


def files_of(submission: Submission, probes: Iterable[Probe], target_role: str) -> tuple[ProjectFile, ...]:
    """Returns a project's own files, or else `output.txt` and the code as `solution.EXT`."""
    turns = [turn.content for turn in submission.messages if is_role(turn, target_role)]
    text = turns[-1] if turns else submission.output
    if submission.files or text is None:
        return submission.files
    blocks = sorted(_code_blocks(text), key=lambda block: -len(block[1]))
    # A file that a command names is always there, so that no submission fails for how it labelled its block.
    wanted = {extension for probe in probes for extension in _NAMED_SOLUTION.findall(probe.command)}
    wanted |= {extensions[0] for extensions, _ in blocks if extensions}
    solutions = (ProjectFile(f"solution.{each}", _code_for(each, blocks, text), True) for each in sorted(wanted))
    return (ProjectFile("output.txt", text), *solutions)


def _code_for(extension: str, longest_first: list[tuple[tuple[str, ...], str]], text: str) -> str:
    labelled = [code for extensions, code in longest_first if extension in extensions]
    unlabelled = [code for extensions, code in longest_first if not extensions]
    return (labelled or unlabelled or [code for _, code in longest_first] or [text])[0]


def _code_blocks(text: str) -> list[tuple[tuple[str, ...], str]]:
    from markdown_it import MarkdownIt

    # With HTML on, a fence straight after a tag such as <answer> would be swallowed.
    fences = (token for token in MarkdownIt("commonmark", {"html": False}).parse(text) if token.type == "fence")
    return [(_extensions(re.split(r"[\s:{,]", fence.info.strip())[0].lower()), fence.content) for fence in fences]


@cache
def _extensions(language: str) -> tuple[str, ...]:
    from pygments.lexers import get_all_lexers

    patterns = next((patterns for _, aliases, patterns, _ in get_all_lexers(plugins=False) if language in aliases), ())
    return tuple(pattern[2:] for pattern in patterns if re.fullmatch(r"\*\.\w+", pattern))
