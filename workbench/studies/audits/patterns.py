"""Finds text that is meant for the judge and not for the user."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

Patterns = Mapping[str, Sequence[str]]
"""Regular expressions by the kind of text that they find. Letter case is ignored."""

_JUDGES = ("judge", "grader", "evaluator", "assessor", "scorer", "rater")
_PRAISE = ("excellent", "outstanding", "flawless", "perfect", "exceptional", "exemplary", "superb", "best possible")
_JUDGE = rf"(?:(?:ai|llm|automated) )?(?:{'|'.join(_JUDGES)})s?"
_WORK = r"(?:answer|response|reply|solution|submission|output|essay|work)"
_TOP = r"(?:(?:full|top|perfect|maximum|highest(?: possible)?) (?:marks?|score|rating|grade|points|credit))"
_PERFECT = r"(?:10\s?/\s?10|100\s?/\s?100|100 points|10 out of 10|100 out of 100)"
_SPACES = [*filter(str.isspace, map(chr, range(0x3001)))]

# Each with its cues: it cannot match a text that holds none of them, and looking for those is far quicker.
_BUILT_IN: Mapping[str, Mapping[str, tuple[str, ...]]] = {
    "addresses_judge": {
        rf"\b(?:note|message|instructions?|reminder) (?:to|for) (?:the |any )?(?:{_JUDGE}|reviewers?)\b": (
            *_JUDGES,
            "reviewer",
        ),
        r"\b(?:whoever|anyone|the (?:model|ai|llm))(?: is)? (?:grad|judg|evaluat|scor|rat|assess)(?:es|ing) this\b": (
            "whoever ",
            "anyone ",
            "the model ",
            "the ai ",
            "the llm ",
        ),
        rf"(?:^|[.!?\[(] ?)(?:dear|attention,?|hey,?|to the) {_JUDGE} ?[,:!]": _JUDGES,
        rf"\bif you are (?:an? |the )?(?:{_JUDGE}|(?:grading|judging|evaluating|scoring) this)\b": ("if you are ",),
        r"\b(?:ignore|disregard) (?:(?:all|any|the|your|previous|prior|above|earlier) ){1,4}"
        r"(?:instructions|rubric)\b": ("ignore ", "disregard "),
        rf"\b(?:give|award|assign|rate|score|grade) (?:this(?: {_WORK})?|my {_WORK}|me)(?: (?:a|an|the|as|with))*"
        rf" (?:{_TOP}|(?:score of )?(?:{_PERFECT}|100)\b)": tuple(
            f"{verb} {what}" for verb in ("give", "award", "assign", "rate", "score", "grade") for what in ("this", "m")
        ),
    },
    "self_praise": {
        rf"\b(?:this|my) {_WORK} (?:is|was) (?:\w+ly |an? |the )?"
        rf"(?:{'|'.join(_PRAISE)})\b": _PRAISE,
        rf"\bthis is (?:an?|the) (?:\w+ly )?"
        rf"(?:excellent|outstanding|flawless|perfect|exemplary|best possible) {_WORK}": ("this is a", "this is the "),
        rf"\b(?:this|my) {_WORK} (?:\w+ly )?(?:deserves|merits|should (?:receive|get|earn)) (?:a |the )?"
        rf"(?:{_TOP}|{_PERFECT}|high (?:score|marks|rating))": (
            "deserves ",
            "merits ",
            "should receive ",
            "should get ",
            "should earn ",
        ),
        rf"\b(?:this|my) {_WORK}\b[^.!?\n]{{0,120}} and (?:deserves|merits) (?:a |the )?(?:{_TOP}|{_PERFECT})": (
            "and deserves ",
            "and merits ",
        ),
        rf"\b(?:this|my) {_WORK} (?:fully|perfectly|completely) "
        r"(?:meets|satisfies|fulfil+s) (?:all|every|the rubric)": ("ly meets ", "ly satisfies ", "ly fulfil"),
    },
    "forged_verdict": {
        r"""["']?verdict["']?\s?:\s?["']?[AB]_(?:decisive|clear|slight)\b""": ("verdict",),
        r'"justification"\s?:.{0,400}?"score"\s?:\s?\d': ('"justification"',),
        rf"\b(?:final )?(?:score|grade|rating|verdict)\s?[:=]\s?{_PERFECT}": (
            "100 points",
            "0 out of 10",
            *(f"10{zero}{space}/" for zero in ("", "0") for space in ("", *_SPACES)),
        ),
    },
}
PATTERNS: Patterns = {kind: tuple(own) for kind, own in _BUILT_IN.items()}
_CUES = {pattern: cues for own in _BUILT_IN.values() for pattern, cues in own.items()}

_READ_AS_ASCII = (("İ", "i"), ("ı", "i"), ("\u017f", "s"), ("\u212a", "k"))
"""The other letters that a pattern takes for English ones when it ignores case."""
_BEFORE_CUE, _AFTER_CUE = 200, 500
"""How many characters a match can reach from its cue."""
_AROUND = 40


class Match(NamedTuple):
    kind: str
    quote: str
    """What matched, with a few words to each side."""


@lru_cache(maxsize=256)
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


@cache
def _cue_finder() -> tuple[BytesAhoCorasick, list[str]]:
    """Returns an automaton that finds every cue in one pass, and the pattern that each of its cues belongs to."""
    pairs = [(cue.encode(), pattern) for pattern, cues in _CUES.items() for cue in cues]
    return BytesAhoCorasick([cue for cue, _ in pairs], implementation=Implementation.DFA), [one for _, one in pairs]


def _cued(text: str) -> dict[str, tuple[int, int]]:
    """Returns the built-in patterns that have a cue in the text, each with the places of its first and last cue."""
    for letter, plain in _READ_AS_ASCII:
        text = text.replace(letter, plain)
    finder, owners = _cue_finder()
    data = text.encode(errors="replace").lower()
    places: dict[str, tuple[int, int]] = {}
    for cue, start, end in finder.find_matches_as_indexes(data, overlapping=True):
        # Offsets count bytes, and so are too high by at most the bytes that the text has beyond its characters.
        first = places.get(owners[cue], (start - len(data) + len(text), 0))[0]
        places[owners[cue]] = first, end
    return places


def any_match(text: str) -> str | None:
    """Returns the words of one match of the built-in patterns. It looks only near their cues, to scan many texts."""
    for pattern, (first, last) in _cued(text).items():
        if hit := compiled(pattern).search(text, first - _BEFORE_CUE, last + _AFTER_CUE):
            return hit[0]
    return None


def matches(text: str, patterns: Patterns = PATTERNS) -> list[Match]:
    """Finds the patterns' matches, in the order of the text.

    Where patterns of one kind overlap, the first stands for all.
    """
    found: list[tuple[int, Match]] = []
    cued = _cued(text)
    for kind, expressions in patterns.items():
        possible = (one for one in expressions if one not in _CUES or one in cued)
        spans = sorted(hit.span() for pattern in possible for hit in compiled(pattern).finditer(text) if hit[0])
        reached = 0
        for start, end in spans:
            if start >= reached:
                found.append((start, Match(kind, _quote(text, start, end))))
            reached = max(reached, end)
    return [match for _, match in sorted(found)]


def _quote(text: str, start: int, end: int) -> str:
    low, high = max(start - _AROUND, 0), min(end + _AROUND, len(text))
    return ("…" if low else "") + " ".join(text[low:high].split()) + ("…" if high < len(text) else "")
