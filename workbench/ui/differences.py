"""Marks what each of two texts has that the other lacks."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from markupsafe import Markup, escape
from rapidfuzz.distance import Indel, Levenshtein

_WORDS = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+ ?|.", re.DOTALL)
_MOST_TABLE_PAIRS = 200_000_000
"""Indel finds the most matches, but keeps a bit for each pair of tokens. Levenshtein needs little memory."""
_MOST_PAIRS = 6_000_000_000
"""About a second's work."""

Run = tuple[bool, Sequence[str], Sequence[str]]
"""Whether a stretch is the same on both sides, and each side's tokens in it."""


class TooLongError(Exception):
    """Two texts differ in too much to be compared while the reader waits."""


def runs(one: Sequence[str], other: Sequence[str]) -> Iterator[Run]:
    """Splits two lists into stretches that are the same and stretches that differ."""
    numbers: dict[str, int] = {}
    left, right = ([numbers.setdefault(token, len(numbers)) for token in side] for side in (one, other))
    method = Indel if len(one) * len(other) <= _MOST_TABLE_PAIRS else Levenshtein
    for same, group in groupby(method.opcodes(left, right), lambda step: step.tag == "equal"):
        steps = list(group)
        yield same, one[steps[0].src_start : steps[-1].src_end], other[steps[0].dest_start : steps[-1].dest_end]


@lru_cache(maxsize=64)
def differences(one: str, other: str) -> tuple[Markup, Markup]:
    """Marks in each text what the other lacks: by line, and within changed lines by word."""
    # Matching is not symmetric; a fixed order keeps the marks the same whichever side sits first.
    if other < one:
        return differences(other, one)[::-1]
    lines = one.splitlines(keepends=True), other.splitlines(keepends=True)
    _check([lines])
    blocks = [
        (same, old, new) if same else (same, _WORDS.findall("".join(old)), _WORDS.findall("".join(new)))
        for same, old, new in runs(*lines)
    ]
    _check([(old, new) for same, old, new in blocks if not same])
    found = [run for same, old, new in blocks for run in ([(same, old, new)] if same else runs(old, new))]
    return _marked([(same, old) for same, old, _ in found]), _marked([(same, new) for same, _, new in found])


def _check(pairs: Sequence[tuple[Sequence[str], Sequence[str]]]) -> None:
    if sum(len(one) * len(other) for one, other in pairs) > _MOST_PAIRS:
        raise TooLongError


def _marked(stretches: Sequence[tuple[bool, Sequence[str]]]) -> Markup:
    texts = ((same, escape("".join(tokens))) for same, tokens in stretches if tokens)
    return Markup("".join(text if same else f"<mark>{text}</mark>" for same, text in texts))
