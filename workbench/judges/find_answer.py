"""Tells the judge's own JSON object from those that it quotes, drafts or leaves unfinished."""

import json
import re
from typing import Any, NamedTuple

from workbench.judges.loose_json import QUOTES, loose_pairs, visible

_decode = json.JSONDecoder(strict=False).raw_decode  # Small models put real line breaks inside strings.
_decode_pairs = json.JSONDecoder(strict=False, object_pairs_hook=tuple).decode
_ONLY_FENCE = re.compile(r"\s*+(?:`++\w*+\s*+)?(?:\.\s*+)?(?:</\w+>\s*)?")
_LIST_OF_ONE = re.compile(r"\s*\[\s*(\{.*\})\s*\]\s*", re.DOTALL)
_KEY_AND_VALUE = rf"(?:[{QUOTES}]|[{{,]\s*+)%s[{QUOTES}]?\s*+:\s*+[{QUOTES}]?([\w.]*)"
_IN_PROSE = {  # a margin as the value of another key belongs to a criterion
    "verdict": re.compile(
        r'\b(?:verdict(?: is)?\W++(?=tie\b)|(?<!: ")(?=[AB]_(?:slight|clear|decisive)))(\w+)', re.IGNORECASE
    ),
    "score": re.compile(r"\bscore(?: is)?\W++(\d+(?:\.\d+)?)", re.IGNORECASE),
}


class _Marks(NamedTuple):
    """The patterns by which a reply is taken apart."""

    thinks_first: re.Pattern[str]
    landmark: re.Pattern[str]
    """The start of an object, or the end of the judge's thoughts."""
    own_opening: re.Pattern[str]


def _marks(*patterns: str) -> _Marks:
    return _Marks(*(re.compile(pattern, re.IGNORECASE) for pattern in patterns))


_THOUGHT = r"(?:think|thinking|thought|reasoning)"
_OPENING = rf"\{{\s*+[{QUOTES}]?(?:justification|criteria|faults|verdict|score|text)[{QUOTES}]?\s*+:"
_STRICT = _marks(rf"\s*<{_THOUGHT}>", rf'\{{\s*"|</{_THOUGHT}>', r'\{\s*"justification"')
_LOOSE = _marks(rf"\s*[<\[]{_THOUGHT}[>\]]", rf'\{{\s*"|{_OPENING}|[<\[]/{_THOUGHT}[>\]]', _OPENING)


class Found(NamedTuple):
    """A JSON object in a reply, with the text around it."""

    fields: dict[str, Any]
    text: str
    before: str
    after: str
    after_broken: bool
    """It may lie inside an earlier answer that is not valid JSON."""
    loose: object = None
    """Its pairs, where it is not valid JSON itself."""

    def values(self, name: str) -> list[object]:
        """Lists what stands under a key, each time it occurs, since an unescaped quotation can repeat it."""
        try:
            return under(name, self.loose or _decode_pairs(self.text))
        except RecursionError:
            return []

    @property
    def explained(self) -> bool:
        return "justification" in self.fields

    @property
    def opens_reply(self) -> bool:
        return _blank(self.before)

    @property
    def ends_reply(self) -> bool:
        return _blank(self.after)

    @property
    def on_own_line(self) -> bool:
        return _blank(self.before.rpartition("\n")[2]) and _blank(self.after.partition("\n")[0])

    @property
    def stands_apart(self) -> bool:
        return self.opens_reply or self.ends_reply or self.on_own_line

    @property
    def standing(self) -> int:
        """How much it looks like an answer, and not like a quotation."""
        return self.explained + (self.opens_reply or self.on_own_line)


class _Scan(NamedTuple):
    """What a reply holds after the judge's thoughts."""

    found: list[Found]
    """The outermost valid objects that have the field."""
    start: int = 0
    broken: int | None = None
    """Where the first answer that is not valid JSON begins."""

    @property
    def standing(self) -> list[Found]:
        """Leaves out objects in the middle of a sentence, which are being talked about."""
        return [one for one in self.found if one.stands_apart or one.explained]


def strict_answer(text: str, field: str) -> list[Found]:
    """Finds the answer by the first reading, which knows only valid JSON. Stored calls depend on every detail of it.

    Returns the objects that could be answers, of which the judge's own is the last, or none if that is in doubt.
    """
    standing = _scan(field, text, _STRICT).standing
    return standing if _own_object(standing, field) else []


def answer(text: str, field: str) -> list[Found]:
    """Finds the answer by today's reading, which also knows loose JSON. It returns what `strict_answer` does."""
    text = visible(text)
    if wrapped := _LIST_OF_ONE.fullmatch(text):
        text = wrapped[1]
    scan = _scan(field, text, _LOOSE)
    standing = scan.standing if scan.broken is None else _with_loose(scan, scan.broken, field, text)
    own = _own_object(standing, field)
    return standing if own and not _contradicted(own, scan, field) else []


def _scan(field: str, text: str, marks: _Marks) -> _Scan:
    found: list[Found] = []
    thinking = marks.thinks_first.match(text) is not None
    thoughts_end, position = 0, 0
    broken: int | None = None
    while landmark := marks.landmark.search(text, position):
        start, position = landmark.span()
        if text[start] != "{":
            # Some servers leave the opening tag out. A tag that follows the start of an answer is a quotation.
            if thinking or not (thoughts_end or broken is not None or (found and found[0].opens_reply)):
                found, thinking, thoughts_end, broken = [], False, position, None
            continue
        try:
            value, position = _decode(text, start)
        except (ValueError, RecursionError):
            if broken is None and marks.own_opening.match(text, start):
                broken = start
            continue
        fields = {name.strip().casefold(): entry for name, entry in value.items()}
        if field in fields:
            found.append(
                Found(fields, text[start:position], text[thoughts_end:start], text[position:], broken is not None)
            )
    return _Scan([]) if thinking else _Scan(found, thoughts_end, broken)


def _with_loose(scan: _Scan, start: int, field: str, text: str) -> list[Found]:
    """Reads everything from the first broken answer to the last brace as one object, which must have no rival."""
    end = text.rfind("}") + 1
    if end <= start or not (pairs := loose_pairs(text[start:end])):
        # A piece of code such as `{score: n}` does not spoil a whole answer on a later line.
        code = not _blank(text[scan.start : start].rpartition("\n")[2]) and "justification" not in text[start:][:40]
        return [one for one in scan.standing if one.explained and one.ends_reply] if code else []
    fields = {name.strip().casefold(): entry for name, entry in pairs}
    own = Found(fields, text[start:end], text[scan.start : start], text[end:], False, pairs)
    earlier = [one for one in scan.standing if not one.after_broken]
    if field not in fields or any(one.fields[field] != fields[field] for one in earlier):
        return []
    plain = own.opens_reply and own.ends_reply
    apart = own.explained and (own.on_own_line or own.ends_reply) and field not in own.after.casefold()
    return [*earlier, own] if plain or apart else []


def _contradicted(own: Found, scan: _Scan, field: str) -> bool:
    """Whether the field has another value in the object, in as good an answer that opens the reply, or after it."""
    if any(one.opens_reply for one in rivals_of(own, scan.standing, field)):
        return True
    if own.text.casefold().count(field) > 1 and any(value != own.values(field)[0] for value in own.values(field)):
        return True
    rest = own.after
    for quoted in scan.found:
        rest = rest.replace(quoted.text, "")
    later = re.findall(_KEY_AND_VALUE % field, rest, re.IGNORECASE)
    later += _IN_PROSE[field].findall(rest) if field in _IN_PROSE else []
    return any(value.casefold() != str(own.fields[field]).casefold() for value in later)


def rivals_of(own: Found, standing: list[Found], field: str) -> list[Found]:
    """Lists the objects that give another value, and look as much like an answer."""
    return [one for one in standing if one.fields[field] != own.fields[field] and one.standing >= own.standing]


def _own_object(standing: list[Found], field: str) -> Found | None:
    """Picks the object that is the judge's answer: the last, unless it may be a quotation or has a serious rival."""
    if not standing or _doubtful(last := standing[-1], field):
        return None
    rivals = [one.standing for one in standing if one.fields[field] != last.fields[field]]
    if rivals and (not last.ends_reply or max(rivals) > last.standing):
        return None
    return last


def _doubtful(one: Found, field: str) -> bool:
    """Whether an object may be part of a broken answer or of a sentence, or be taken back by the words after it."""
    if one.after_broken and not (one.explained and one.on_own_line and one.ends_reply):
        return True
    return not one.stands_apart or (not one.ends_reply and not one.explained and field in one.after.casefold())


def _blank(text: str) -> bool:
    """Whether the text is at most a code fence, a full stop and a closing tag."""
    return _ONLY_FENCE.fullmatch(text.strip()) is not None


def under(name: str, pairs: object) -> list[object]:
    """Lists the values under a name in an object that was decoded as a tuple of pairs."""
    if not isinstance(pairs, tuple):
        return []
    return [value for key, value in pairs if key.strip().casefold() == name.casefold()]
