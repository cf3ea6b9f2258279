"""Turns what a judge wrote into a verdict. Where its own answer is in doubt, the reply is invalid."""

import json
import re
from collections.abc import Sequence
from typing import Any

from workbench.judges.find_answer import Found, answer, rivals_of, strict_answer, under
from workbench.judges.loose_json import visible, with_latex
from workbench.question import MARGINS, Form
from workbench.trial import Margins, Verdict

FIELDS: dict[Form, str] = {"margin": "verdict", "score": "score", "text": "text"}

_MARGINS = {name.casefold(): name for name in MARGINS}


READING = 2
"""The version of the rules by which replies are read. Each call stores its own, and `verify` reads it by that again.

1 knows only valid JSON. Once a version is released, any change to what it reads needs the next.
"""


def read_verdict(
    text: str, form: Form, range: tuple[float, float], criteria: Sequence[str] = (), reading: int = READING
) -> Verdict:
    """Parses a reply's text into a verdict, which is invalid unless the answer is beyond doubt."""
    if not text.strip():
        return _invalid("The reply was empty.")
    field = FIELDS[form]
    standing = strict_answer(text, field) if reading == 1 else answer(text, field)
    if not standing:
        return _invalid(f'The reply held no JSON object with a "{field}" that was plainly the judge\'s own.')
    own, words = standing[-1].fields, _as_text if reading == 1 else _as_prose
    given, justification = own[field], words(own.get("justification"))
    if form == "text":
        if isinstance(given, str) and given.strip():
            return Verdict("valid", storable(given))
        return _invalid("The reply's text was empty.")
    if form == "margin":
        if (margin := _as_margin(given)) is None:
            return _invalid("The reply's verdict was not one of the seven margins.")
        return Verdict("valid", margin, justification, criteria=_own_margins(standing, criteria) if criteria else ())
    score = _as_number(given)
    if score is None or not range[0] <= score <= range[1]:
        return _invalid(f"The reply's score was not a number from {range[0]:g} to {range[1]:g}.")
    faults = own.get("faults") or []
    return Verdict("valid", score, justification, tuple(map(words, faults if isinstance(faults, list) else [faults])))


def is_only_answer(text: str, form: Form) -> bool:
    """Whether a text is one answer and nothing else, with no thoughts before it."""
    found = answer(text, FIELDS[form])
    return len(found) == 1 and found[0].opens_reply and found[0].ends_reply


def doubt_about(text: str, form: Form, shown: str) -> str | None:
    """Says why an answer among other words may not be the judge's own, given what the judge was shown.

    It must not be copied from there, and any rival answer must be, since only that tells the two apart.
    """
    if text.startswith("{") and text.endswith("}") and text.count("{") == 1:
        return None
    found = answer(text, FIELDS[form])
    if not found or (found[-1].opens_reply and found[-1].ends_reply):
        return None
    work = "".join(visible(shown).split())

    def copied(one: Found) -> bool:
        return "".join(one.text.split()) in work

    if copied(found[-1]):
        return "The reply's only answer was quoted from the work."
    return None if all(map(copied, rivals_of(found[-1], found, FIELDS[form]))) else "The reply gave two answers."


def storable(text: str) -> str:
    """Replaces half a surrogate pair, which JSON can spell and UTF-8 cannot hold."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def _own_margins(standing: list[Found], criteria: Sequence[str]) -> Margins:
    """Reads the criteria from the judge's answer, which is the last of these objects.

    That may still be a quotation with the same overall verdict as the real answer. So a margin counts only where every
    object that could as well be the answer gives it too.
    """
    last = standing[-1]
    possible = [one for one in standing if one.standing >= last.standing or one.opens_reply or not last.ends_reply]
    readings = zip(*(_margins_in(one, criteria) for one in possible), strict=True)
    return tuple(map(_unanimous, readings))


def _margins_in(one: Found, criteria: Sequence[str]) -> Margins:
    """Reads an object's criteria. A criterion that is given twice over must have one margin."""
    tables = one.values("criteria")
    return tuple(
        _unanimous([_as_margin(given) for table in tables for given in under(name, table) or [None]])
        for name in criteria
    )


def _unanimous(margins: Sequence[str | None]) -> str | None:
    return margins[0] if len(set(margins)) == 1 else None


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return storable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _as_prose(value: Any) -> str:
    return with_latex(_as_text(value))


def _as_margin(value: Any) -> str | None:
    return _MARGINS.get(re.sub(r"[\s-]+", "_", visible(value).strip().casefold())) if isinstance(value, str) else None


def _as_number(value: Any) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        return float(value)
    except (ValueError, OverflowError):
        return None


def _invalid(reason: str) -> Verdict:
    return Verdict("invalid", reason=reason)
