"""Finds the judge's own answer in what it wrote. Where that is in doubt, the reply is invalid."""

import json
import re
from typing import Any, NamedTuple

from workbench.question import MARGINS, Form
from workbench.trial import Verdict

FIELDS: dict[Form, str] = {"margin": "verdict", "score": "score", "text": "text"}

_MARGINS = {name.casefold(): name for name in MARGINS}
_decode = json.JSONDecoder(strict=False).raw_decode  # Small models put real line breaks inside strings.
_THOUGHT = r"(?:think|thinking|thought|reasoning)"
_THINKS_FIRST = re.compile(rf"\s*<{_THOUGHT}>", re.IGNORECASE)
_LANDMARK = re.compile(rf'\{{\s*"|</{_THOUGHT}>', re.IGNORECASE)
_OWN_OPENING = re.compile(r'\{\s*"justification"', re.IGNORECASE)
_ONLY_FENCE = re.compile(r"\s*(?:`+\w*\s*)?(?:\.\s*)?(?:</\w+>\s*)?")


class _Found(NamedTuple):
    """A JSON object in a reply, with the text around it."""

    fields: dict[str, Any]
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


def read_verdict(text: str, form: Form, range: tuple[float, float]) -> Verdict:
    """Parses a reply's text into a verdict, which is invalid unless the answer is beyond doubt.

    `verify` parses stored replies again, so any change to how a reply is read must be versioned.
    """
    if not text.strip():
        return _invalid("The reply was empty.")
    field = FIELDS[form]
    own = _own_object(_objects_with(field, text), field)
    if own is None:
        return _invalid(f'The reply held no JSON object with a "{field}" that was plainly the judge\'s own.')
    answer, justification = own[field], _as_text(own.get("justification"))
    if form == "text":
        if isinstance(answer, str) and answer.strip():
            return Verdict("valid", storable(answer))
        return _invalid("The reply's text was empty.")
    if form == "margin":
        margin = _MARGINS.get(re.sub(r"[\s-]+", "_", answer.strip().casefold())) if isinstance(answer, str) else None
        if margin is None:
            return _invalid("The reply's verdict was not one of the seven margins.")
        return Verdict("valid", margin, justification)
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
            found.append(_Found(fields, text[thoughts_end:start], text[position:], broken))
    return [] if thinking else found


def _own_object(found: list[_Found], field: str) -> dict[str, Any] | None:
    """Picks the object that is the judge's answer: the last, unless it may be a quotation or has a serious rival."""
    # An object in the middle of a sentence is being talked about.
    standing = [one for one in found if one.stands_apart or one.explained]
    if not standing or _doubtful(last := standing[-1], field):
        return None
    rivals = [one.standing for one in standing if one.fields[field] != last.fields[field]]
    if rivals and (not last.ends_reply or max(rivals) > last.standing):
        return None
    return last.fields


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


def _as_number(value: Any) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        return float(value)
    except (ValueError, OverflowError):
        return None


def _invalid(reason: str) -> Verdict:
    return Verdict("invalid", reason=reason)
