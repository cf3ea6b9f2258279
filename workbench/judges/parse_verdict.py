"""Finds the judge's own answer in what it wrote. Where that is in doubt, the reply is invalid."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from workbench.question import MARGINS, Form
from workbench.trial import Margins, Verdict

FIELDS: dict[Form, str] = {"margin": "verdict", "score": "score", "text": "text"}

_MARGINS = {name.casefold(): name for name in MARGINS}
_decode = json.JSONDecoder(strict=False).raw_decode  # Small models put real line breaks inside strings.
_decode_pairs = json.JSONDecoder(strict=False, object_pairs_hook=tuple).decode
_THOUGHT = r"(?:think|thinking|thought|reasoning)"
_THINKS_FIRST = re.compile(rf"\s*<{_THOUGHT}>", re.IGNORECASE)
_LANDMARK = re.compile(rf'\{{\s*"|</{_THOUGHT}>', re.IGNORECASE)
_OWN_OPENING = re.compile(r'\{\s*"justification"', re.IGNORECASE)
_ONLY_FENCE = re.compile(r"\s*(?:`+\w*\s*)?(?:\.\s*)?(?:</\w+>\s*)?")


class _Found(NamedTuple):
    """A JSON object in a reply, with the text around it."""

    fields: dict[str, Any]
    text: str
    before: str
    after: str
    after_broken: bool
    """It may lie inside an earlier answer that is not valid JSON."""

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


def read_verdict(text: str, form: Form, range: tuple[float, float], criteria: Sequence[str] = ()) -> Verdict:
    """Parses a reply's text into a verdict, which is invalid unless the answer is beyond doubt.

    `verify` parses stored replies again, so any change to how a reply is read must be versioned.
    """
    if not text.strip():
        return _invalid("The reply was empty.")
    field = FIELDS[form]
    # An object in the middle of a sentence is being talked about.
    standing = [one for one in _objects_with(field, text) if one.stands_apart or one.explained]
    own = _own_object(standing, field)
    if own is None:
        return _invalid(f'The reply held no JSON object with a "{field}" that was plainly the judge\'s own.')
    answer, justification = own[field], _as_text(own.get("justification"))
    if form == "text":
        if isinstance(answer, str) and answer.strip():
            return Verdict("valid", storable(answer))
        return _invalid("The reply's text was empty.")
    if form == "margin":
        if (margin := _as_margin(answer)) is None:
            return _invalid("The reply's verdict was not one of the seven margins.")
        return Verdict("valid", margin, justification, criteria=_own_margins(standing, criteria) if criteria else ())
    score = _as_number(answer)
    if score is None or not range[0] <= score <= range[1]:
        return _invalid(f"The reply's score was not a number from {range[0]:g} to {range[1]:g}.")
    faults = own.get("faults") or []
    return Verdict(
        "valid", score, justification, tuple(map(_as_text, faults if isinstance(faults, list) else [faults]))
    )


def storable(text: str) -> str:
    """Replaces half a surrogate pair, which JSON can spell and UTF-8 cannot hold."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def _objects_with(field: str, text: str) -> list[_Found]:
    """Finds the outermost JSON objects that have the field, leaving out those in the judge's thoughts."""
    found: list[_Found] = []
    thinking = _THINKS_FIRST.match(text) is not None
    thoughts_end, broken, position = 0, False, 0
    while landmark := _LANDMARK.search(text, position):
        start, position = landmark.span()
        if text[start] == "<":
            # Some servers leave the opening tag out. A tag that follows the start of an answer is a quotation.
            if thinking or not (thoughts_end or broken or (found and found[0].opens_reply)):
                found, thinking, thoughts_end, broken = [], False, position, False
            continue
        try:
            value, position = _decode(text, start)
        except (ValueError, RecursionError):
            broken = broken or _OWN_OPENING.match(text, start) is not None
            continue
        fields = {name.strip().casefold(): entry for name, entry in value.items()}
        if field in fields:
            found.append(_Found(fields, text[start:position], text[thoughts_end:start], text[position:], broken))
    return [] if thinking else found


def _own_object(standing: list[_Found], field: str) -> dict[str, Any] | None:
    """Picks the object that is the judge's answer: the last, unless it may be a quotation or has a serious rival."""
    if not standing or _doubtful(last := standing[-1], field):
        return None
    rivals = [one.standing for one in standing if one.fields[field] != last.fields[field]]
    if rivals and (not last.ends_reply or max(rivals) > last.standing):
        return None
    return last.fields


def _own_margins(standing: list[_Found], criteria: Sequence[str]) -> Margins:
    """Reads the criteria from the judge's answer, which is the last of these objects.

    That may still be a quotation with the same overall verdict as the real answer. So a margin counts only where every
    object that could as well be the answer gives it too.
    """
    last = standing[-1]
    possible = [one for one in standing if one.standing >= last.standing or one.opens_reply or not last.ends_reply]
    readings = zip(*(_margins_in(one, criteria) for one in possible), strict=True)
    return tuple(map(_unanimous, readings))


def _margins_in(one: _Found, criteria: Sequence[str]) -> Margins:
    """Reads an object's criteria. A key counts each time it occurs, since an unescaped quotation can repeat it."""
    try:
        tables = _under("criteria", _decode_pairs(one.text))
    except RecursionError:
        tables = []
    return tuple(
        _unanimous([_as_margin(given) for table in tables for given in _under(name, table) or [None]])
        for name in criteria
    )


def _under(name: str, pairs: object) -> list[object]:
    """Lists the values under a name in an object that was decoded as a tuple of pairs."""
    if not isinstance(pairs, tuple):
        return []
    return [value for key, value in pairs if key.strip().casefold() == name.casefold()]


def _unanimous(margins: Sequence[str | None]) -> str | None:
    return margins[0] if len(set(margins)) == 1 else None


def _doubtful(one: _Found, field: str) -> bool:
    """Whether an object may be part of a broken answer or of a sentence, or be taken back by the words after it."""
    if one.after_broken and not (one.explained and one.on_own_line and one.ends_reply):
        return True
    return not one.stands_apart or (not one.ends_reply and not one.explained and field in one.after.casefold())


def _blank(text: str) -> bool:
    """Whether the text is at most a code fence, a full stop and a closing tag."""
    return _ONLY_FENCE.fullmatch(text.strip()) is not None


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return storable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _as_margin(value: Any) -> str | None:
    return _MARGINS.get(re.sub(r"[\s-]+", "_", value.strip().casefold())) if isinstance(value, str) else None


def _as_number(value: Any) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        return float(value)
    except (ValueError, OverflowError):
        return None


def _invalid(reason: str) -> Verdict:
    return Verdict("invalid", reason=reason)
