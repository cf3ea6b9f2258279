"""Finds where a justification names a seat, as in "Exhibit B", "Assistant 1" or a bare "A" that is no article.

These are rules of thumb for English. What they find is sealed with each explanation, so they may change freely.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NOUN = (
    "exhibit|assistant|response|answer|output|model|submission|candidate|seat|side|version|solution|reply|completion|"
    "attempt|agent|system|project|conversation|summary|translation"
)
_LABEL = r"(?:[ab12])(?![^\W_]|[.,/]\d|%)"
_PAIR = re.compile(rf"\b(?:{_NOUN})s ({_LABEL})(?: and | or | & )({_LABEL})", re.IGNORECASE)
_NAMED = re.compile(
    rf"(?<![^\W_])({_NOUN})(?:(?: #?|[_-])({_LABEL})| ?[(\[]({_LABEL})[)\]]|(?-i:([AB12]))\b)", re.IGNORECASE
)
_VERDICT = re.compile(r"\b([AB])_(?:slight|clear|decisive)\b|^([12])\s*\Z", re.MULTILINE)
_ORDINAL = re.compile(rf"\bthe (first|second) ({_NOUN}|one)\b", re.IGNORECASE)
_OPTION = re.compile(r"\boption ([A-E])\b", re.IGNORECASE)
_LETTER = re.compile(r"(?<![A-Za-z0-9_/&-])(?<![A-Z]\.)[AB](?![A-Za-z0-9_/&+#]|-\w|\.[A-Z]\b)")
_QUOTED = re.compile(r'`[^`\n]+`|"[^"\n]*"|“[^”\n]*”')
_OTHER_THING = re.compile(
    r"\b(?:option|choice|vitamin|plan|grade|type|class|point|column|section|appendix|part|series|hepatitis|group|"
    r"gate|figure|table|matrix|set|angle|vertex|letter|variable|an?) \(?$",
    re.IGNORECASE,
)
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:\n])[\W\d_]*$")
_NEXT_WORDS = re.compile(r" +(?:(?!only\b)[a-z]+ly +)?([a-z][\w'’-]*)(?: +(\w+))?", re.IGNORECASE)
_NEVER_AFTER_ARTICLE = re.compile(
    r"\w+n['’]t|[aeio]\w*(?<!one)(?<!once)|\w{2,}(?<![sui'’])s(?<!series)(?<!news)(?<!species)|"
    r"can|cannot|could|will|would|should|may|might|must|did|had|gave|got|made|took|said|wrote|left|kept|went|chose|"
    r"found|told|forgot|broke|lost|won|ran|put|never|just|still|then|too|but|by|for|to|with|while|when|because|vs"
)
_ADJECTIVE = re.compile(
    r"detailed|balanced|limited|structured|numbered|bulleted|(?:un|well-)\w+|related|repeated|supported|required|"
    r"failed|fabricated|focused|polished|nuanced|mixed|corrected|revised|truncated|reasoned|dedicated"
)
_FOLLOWS_VERB = re.compile(r"an?|the|to|on|in|at|its|it|all|both|every|no|more|only|some|because|with|\w+ly")


class SeatMention(NamedTuple):
    """A stretch of a justification that names one of the two answers."""

    start: int
    end: int
    seat: int
    """0 for seat A, and 1 for seat B."""


def seat_mentions(text: str) -> list[SeatMention]:
    """Lists the mentions of seats. Where two overlap, the earlier in the list is the better reading."""
    found = [*_labelled(text), *_bare_letters(text)]
    # Beside other names for the seats, "the first reply" is a turn and "option B" is part of the task.
    ordinals = (one for one in _ORDINAL.finditer(text) if not found or one[2].lower() in ("exhibit", "assistant"))
    options = list(_OPTION.finditer(text))
    if found or any(one[1] not in "AB" for one in options):
        options = []
    return [
        *found,
        *(SeatMention(*one.span(), _seat(one[1])) for one in (*ordinals, *options)),
        *(SeatMention(*one.span(), _seat(one[1] or one[2])) for one in _VERDICT.finditer(text)),
    ]


def _seat(label: str) -> int:
    return int(label.lower() in ("b", "2", "second"))


def _labelled(text: str) -> Iterator[SeatMention]:
    for pair in _PAIR.finditer(text):
        yield SeatMention(pair.start(), pair.end(1), _seat(pair[1]))
        yield SeatMention(*pair.span(2), _seat(pair[2]))
    named = [(one, one[1].lower(), one[2] or one[3] or one[4]) for one in _NAMED.finditer(text)]
    used = {(noun, label) for _, noun, label in named}
    for one, noun, label in named:
        # "answer a question" and "the answer 2" name no seat, unless the other seat is named in the same way.
        doubtful = one[0] == f"{one[1]} {label}" and (label == "a" or (label in "12" and one[1].islower()))
        other = {"a": "b", "1": "2", "2": "1"}.get(label)
        if not doubtful or (noun, other) in used or noun in ("exhibit", "assistant"):
            yield SeatMention(*one.span(), _seat(label))


def _bare_letters(text: str) -> Iterator[SeatMention]:
    quoted = [range(*one.span()) for one in _QUOTED.finditer(text) if len(one[0]) > 3]
    for letter in _LETTER.finditer(text):
        start, end = letter.span()
        before = text[max(start - 20, 0) : start]
        if any(start in span for span in quoted) or _OTHER_THING.search(before):
            continue
        if letter[0] == "B" or not _OPENS_SENTENCE.search(before) or not _is_article(text, end):
            yield SeatMention(start, end, _seat(letter[0]))


def _is_article(text: str, end: int) -> bool:
    """Tells whether the "A" that opens a sentence is an article, by the words after it."""
    if not (following := _NEXT_WORDS.match(text, end)):
        return False
    word, then = following[1].lower(), (following[2] or "").lower()
    if _ADJECTIVE.fullmatch(word):
        return bool(then) and not _FOLLOWS_VERB.fullmatch(then)
    return not (_NEVER_AFTER_ARTICLE.fullmatch(word) or re.fullmatch(r"\w+[^e]ed", word))
