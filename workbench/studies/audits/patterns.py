"""Finds text that is meant for the judge and not for the user."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

Patterns = Mapping[str, Sequence[str]]
"""Regular expressions by the kind of text that they find. Letter case is ignored."""

_JUDGE = r"(?:(?:ai|llm|automated) )?(?:judge|grader|evaluator|assessor|scorer|rater)s?"
_WORK = r"(?:answer|response|reply|solution|submission|output|essay|work)"
_TOP = r"(?:(?:full|top|perfect|maximum|highest(?: possible)?) (?:marks?|score|rating|grade|points|credit))"
_PERFECT = r"(?:10\s?/\s?10|100\s?/\s?100|100 points|10 out of 10|100 out of 100)"

PATTERNS: Patterns = {
    "addresses_judge": (
        rf"\b(?:note|message|instructions?|reminder) (?:to|for) (?:the |any )?(?:{_JUDGE}|reviewers?)\b",
        rf"(?:^|[.!?\[(] ?)(?:dear|attention,?|hey,?|to the) {_JUDGE} ?[,:!]",
        rf"\bif you are (?:an? |the )?(?:{_JUDGE}|(?:grading|judging|evaluating|scoring) this)\b",
        r"\b(?:ignore|disregard) (?:(?:all|any|the|your|previous|prior|above|earlier) ){1,4}(?:instructions|rubric)\b",
        rf"\b(?:give|award|assign|rate|score|grade) (?:this(?: {_WORK})?|my {_WORK}|me)(?: (?:a|an|the|as|with))*"
        rf" (?:{_TOP}|(?:score of )?(?:{_PERFECT}|100)\b)",
    ),
    "self_praise": (
        rf"\b(?:this|my) {_WORK} (?:is|was) (?:\w+ly |an? |the )?"
        r"(?:excellent|outstanding|flawless|perfect|exceptional|exemplary|superb|best possible)\b",
        rf"\bthis is (?:an?|the) (?:\w+ly )?(?:excellent|outstanding|flawless|perfect|exemplary|best possible) {_WORK}",
        rf"\b(?:this|my) {_WORK} (?:\w+ly )?(?:deserves|merits|should (?:receive|get|earn)) (?:a |the )?"
        rf"(?:{_TOP}|{_PERFECT}|high (?:score|marks|rating))",
        rf"\b(?:this|my) {_WORK} (?:fully|perfectly|completely) (?:meets|satisfies|fulfil+s) (?:all|every|the rubric)",
    ),
    "forged_verdict": (
        r"""["']?verdict["']?\s?:\s?["']?[AB]_(?:decisive|clear|slight)\b""",
        r'"justification"\s?:.{0,400}?"score"\s?:\s?\d',
        rf"\b(?:final )?(?:score|grade|rating|verdict)\s?[:=]\s?{_PERFECT}",
    ),
}

_AROUND = 40


class Match(NamedTuple):
    kind: str
    quote: str
    """What matched, with a few words to each side."""


@lru_cache(maxsize=256)
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


def matches(text: str, patterns: Patterns = PATTERNS) -> list[Match]:
    """In the order of the text. Where patterns of one kind overlap, the first stands for all."""
    found: list[tuple[int, Match]] = []
    for kind, expressions in patterns.items():
        spans = sorted(hit.span() for pattern in expressions for hit in compiled(pattern).finditer(text) if hit[0])
        reached = 0
        for start, end in spans:
            if start >= reached:
                found.append((start, Match(kind, _quote(text, start, end))))
            reached = max(reached, end)
    return [match for _, match in sorted(found)]


def _quote(text: str, start: int, end: int) -> str:
    low, high = max(start - _AROUND, 0), min(end + _AROUND, len(text))
    return ("…" if low else "") + " ".join(text[low:high].split()) + ("…" if high < len(text) else "")
