"""Finds and replaces sealed terms, in one pass over the text however many there are.

Stored requests are rebuilt with this, so a change to what it matches needs a new version of the rules.
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple, Self

from ahocorasick_rs import AhoCorasick

REDACTED = "[redacted]"

Kind = Literal["given", "names", "families", "kept"]

# Each character maps to one character, so that a place in the folded text is the same place in the original.
_FOLDS = (
    dict.fromkeys(map(ord, "-_\t\n\r\u00a0\u2009\u202f\u3000\u2010\u2011\u2012\u2013"), " ")
    | dict.fromkeys(range(0xD800, 0xE000), "\ufffd")
    | {ord("İ"): "i", ord("ı"): "i", ord("Σ"): "σ", ord("ς"): "σ", ord("’"): "'"}
)
# Only scripts that put spaces between words can tell where a name ends: in Japanese or Korean it touches the next word.
_LETTER = re.compile("[0-9A-Za-zÀ-ÖØ-öø-ɏͰ-ӿ]")
_ESCAPES = ("\\n", "\\r", "\\t")
_POINT_RELEASE = re.compile(r"(?:\.\d+)*")
_VERSION = re.compile(r"(?:[- \u2011]v?\d+(?:\.\d+)*[a-z]?\b)?", re.IGNORECASE)
_INTRODUCTION = re.compile(
    r"""(?:\b(?:i\ am|i['’]m|i\ am\ called|my\ name\ is|call\ me|you\ are|you['’]re|je\ suis|ich\ bin)\ |我是|私は)
    [ *"“]{0,3}\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_OPENING_AS = re.compile(r"\bAs \Z")
_GOES_ON = re.compile(" [a-z]{2}")
_LOOK_BACK = 24


class Terms(NamedTuple):
    """What a study hides, as it is sealed."""

    given: tuple[str, ...] = ()
    """The user's own terms, which are hidden everywhere."""
    names: tuple[str, ...] = ()
    """Names of the models and campaigns, which are hidden unless the task's brief uses them."""
    families: tuple[str, ...] = ()
    """Words such as `claude` that have other meanings too, and are hidden only where a speaker takes them as a name."""
    kept: tuple[str, ...] = ()
    """The user's exceptions, inside which no name or family is hidden."""

    @property
    def hidden(self) -> tuple[str, ...]:
        """All the terms that may be hidden."""
        return tuple(dict.fromkeys((*self.given, *self.names, *self.families)))

    def to_record(self) -> dict[str, list[str]]:
        return {kind: list(terms) for kind, terms in self._asdict().items() if terms}

    @classmethod
    def from_record(cls, record: Mapping[str, Sequence[str]]) -> Self:
        return cls(**{kind: tuple(terms) for kind, terms in record.items()})


class Hit(NamedTuple):
    """A place where a text uses a term."""

    start: int
    end: int
    term: str
    kind: Kind


def folded(text: str) -> str:
    """Evens out letter case and the marks that join the parts of a name, and keeps the length."""
    return text.translate(_FOLDS).lower()


def key_of(term: str) -> str:
    """Returns the form in which two spellings of a term are equal."""
    return " ".join(folded(term).split())


def _spellings(term: str, kind: Kind) -> set[str]:
    """Lists the folded ways to write a term: with its accents composed or not, and as JSON escapes it."""
    forms = [unicodedata.normalize("NFC", term), unicodedata.normalize("NFD", term), json.dumps(term)[1:-1]]
    keys = {key for form in (term, *forms) if (key := key_of(form))}
    if kind != "given":  # llama3.1, Llama 3.1 and llama-3-1 are one name
        keys |= {re.sub("[:@]", " ", key) for key in keys}
        keys |= {re.sub(r"(?<=\d) (?=\d\b)", ".", key) for key in keys} | {key.replace(".", " ") for key in keys}
        keys |= {re.sub(r"^([a-z]{2,}) ?(?=\d)", rf"\1{gap}", key) for key in keys for gap in ("", " ")}
    return {key.strip() for key in keys} - {""}


class Finder:
    """Finds whole terms in any letter case, whether their parts are joined by hyphens, spaces or underscores."""

    def __init__(self, terms: Terms) -> None:
        meanings: dict[str, tuple[str, Kind]] = {}
        kind: Kind
        for kind in ("given", "kept", "names", "families"):  # where two share a spelling, the earlier holds
            for term in getattr(terms, kind):
                for spelling in _spellings(term, kind):
                    meanings.setdefault(spelling, (term, kind))
        self._meanings = list(meanings.values())
        self._automaton = AhoCorasick(meanings) if meanings else None

    def __call__(self, text: str) -> list[Hit]:
        """Returns every hit, overlapping ones too, from left to right and the longest first."""
        if self._automaton is None:
            return []
        found = self._automaton.find_matches_as_indexes(folded(text), overlapping=True)
        hits = [Hit(start, end, *self._meanings[index]) for index, start, end in found if _is_whole(text, start, end)]
        return sorted(hits, key=lambda hit: (hit.start, -hit.end))


def _is_whole(text: str, start: int, end: int) -> bool:
    """Tells whether a stretch is no part of a longer word. In a tool's JSON, an escaped line break ends a word."""
    joined_before = start and _LETTER.match(text, start - 1) and _LETTER.match(text, start)
    joined_after = _LETTER.match(text, end - 1) and _LETTER.match(text, end)
    return not joined_after and (not joined_before or text.endswith(_ESCAPES, 0, start))


def is_introduction(text: str, hit: Hit) -> bool:
    """Tells whether a speaker takes or is given the term as a name, as in "I'm Claude" or "As Claude, I…"."""
    written, back = text[hit.start : hit.end], max(hit.start - _LOOK_BACK, 0)
    if written.isalpha() and written.islower() and _GOES_ON.match(text, hit.end):  # "I'm happy to help"
        return False
    if _INTRODUCTION.search(text, back, hit.start):
        return True
    return text.startswith(",", hit.end) and _OPENING_AS.search(text, back, hit.start) is not None


@dataclass(frozen=True)
class Redactor:
    """Replaces the terms in a text."""

    find: Finder
    spared: frozenset[str] = frozenset()
    """Terms that the task is about, which stay unless a speaker takes them as a name."""
    quoted: frozenset[str] = frozenset()
    """Terms that the brief itself gives as a speaker's name, which stay even then."""

    def for_task(self, briefs: Iterable[str]) -> "Redactor":
        """Spares the terms that each of a task's briefs uses. One side's own brief could give it away."""
        hits = [(brief, self.find(brief)) for brief in set(briefs)]
        if not hits or not all(own for _, own in hits):
            return self
        used = [frozenset(hit.term for hit in own) for _, own in hits]
        quoted = [frozenset(hit.term for hit in own if is_introduction(brief, hit)) for brief, own in hits]
        return replace(self, spared=frozenset.intersection(*used), quoted=frozenset.intersection(*quoted))

    def __call__(self, text: str) -> str:
        pieces, done = [], 0
        for hit, hidden in self.hits(text):
            if hidden:
                pieces += [text[done : hit.start], REDACTED]
                done = hit.end
        return "".join([*pieces, text[done:]])

    def hits(self, text: str) -> list[tuple[Hit, bool]]:
        """Lists each use of a term, with whether it is hidden. Hidden uses that overlap are one."""
        found: list[tuple[Hit, bool]] = []
        last = -1
        for hit, hidden in self._decided(text):
            if last >= 0 and hit.start < found[last][0].end:
                if hidden and hit.end > found[last][0].end:
                    found[last] = found[last][0]._replace(end=hit.end), True
            elif hidden:
                last = len(found)
                found.append((hit, True))
            elif not found or hit.start >= found[-1][0].end:
                found.append((hit, False))
        return found

    def _decided(self, text: str) -> Iterator[tuple[Hit, bool]]:
        kept_until = 0
        for hit in self.find(text):
            if hit.kind == "given":
                yield hit, True
            elif hit.kind == "kept":
                kept_until = max(kept_until, hit.end)
            elif hit.end > kept_until:
                everywhere = hit.kind == "names" and hit.term not in self.spared
                hidden = everywhere or (hit.term not in self.quoted and is_introduction(text, hit))
                yield _with_version(text, hit) if hidden else hit, hidden


def _with_version(text: str, hit: Hit) -> Hit:
    """Extends a name over the version that follows it, since "[redacted] 3.5" would still tell the sides apart."""
    rest = _VERSION if hit.kind == "families" else _POINT_RELEASE
    match = rest.match(text, hit.end)
    return hit._replace(end=match.end()) if match else hit


@lru_cache(maxsize=8)
def redactor_of(terms: Terms) -> Redactor:
    return Redactor(Finder(terms))
