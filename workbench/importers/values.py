"""Converts single values, as files and data frames hold them, into text, ids and plain JSON."""

import ast
import datetime
import decimal
import json
import math
import re
import unicodedata
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from workbench.digest import digest_text, short
from workbench.importers import limits

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
"""Matches a string as Python prints it."""
_NUMBER = re.compile(r"\s*[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?\s*")
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))\.0")
_NOTHING = frozenset(
    {"", "-", "--", "–", "—", "?", "n/a", "n.a.", "na", "<na>", "nan", "none", "null", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}  # a spreadsheet's errors
)


def plain(value: Any, depth: int = 0) -> Any:
    """Converts a value to JSON's types, with no NaN or lone surrogate. Raises RecursionError if it nests too deep."""
    if isinstance(value, str):
        return whole_characters(str(value))
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float | decimal.Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping | list | tuple):
        if depth >= limits.DEPTH:
            raise RecursionError
        if isinstance(value, Mapping):
            return {whole_characters(str(key)): plain(item, depth + 1) for key, item in value.items()}
        return [plain(item, depth + 1) for item in value]
    return _plain_object(value, depth)


def _plain_object(value: Any, depth: int) -> Any:
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas' missing values, known without importing it
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    for method in ("tolist", "model_dump"):  # NumPy's values, and the SDKs' replies
        if hasattr(value, method):
            return plain(getattr(value, method)(), depth + 1)
    return sorted(map(str, value)) if isinstance(value, set | frozenset) else whole_characters(str(value))


def whole_characters(text: str) -> str:
    """Replaces half an emoji, as a cut-off stream leaves it, with U+FFFD: it could be neither stored nor sent."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def optional_text(value: Any) -> str | None:
    text = as_text(value)
    return None if is_blank(text) else text


def first_of(fields: Mapping[str, Any], keys: Iterable[str]) -> Any:
    """Returns the value of the first of the keys that has one."""
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def without(fields: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in keys}


def as_number(value: Any) -> float:
    """Reads a number with either decimal mark. Anything else is NaN, which lies in no range."""
    try:
        return float(as_text(value).replace(",", "."))
    except ValueError:
        return math.nan


def as_name(value: Any) -> str | None:
    """Reads an id or a label. 1, 1.0 and "1" are one name; "01" is another."""
    if value is None:
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = unicodedata.normalize("NFC", as_text(value)).strip().strip("\ufeff\u200b")
    whole = text.endswith(".0") and _WHOLE.fullmatch(text)
    return whole[1] if whole else text or None


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def means_nothing(value: Any) -> bool:
    """Tells whether a number or a choice is missing. Not for an output or an id, where `N/A` is text."""
    return value is None or (isinstance(value, str) and value.strip().casefold() in _NOTHING)


def is_number(value: Any) -> bool:
    """Tells whether a value is a number, or one written as text."""
    return not isinstance(value, list | dict) and _NUMBER.fullmatch(as_text(value)) is not None


def is_records(value: Any) -> bool:
    """Tells whether a value is a list of one or more objects, and of nothing else."""
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def is_set(value: Any) -> bool:
    """Tells whether a flag or an error field says anything but no."""
    return bool(value) and not means_nothing(value) and as_text(value).strip().casefold() not in ("false", "no", "0")


def structure(value: Any) -> Any:
    """Parses a list or object in a cell, written as JSON or as pandas writes it. Other values stay as they are."""
    if not isinstance(value, str) or not value.lstrip().startswith(("[", "{")):
        return value
    try:
        try:
            return plain(json.loads(value, strict=False))
        except ValueError:
            with warnings.catch_warnings(action="ignore"):
                return plain(ast.literal_eval(value.strip()))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return value


def derived_id(prompt: str) -> str:
    """Makes a 64-bit id from a prompt. Among 500,000, two share one in fewer than one file in a hundred million."""
    text = unicodedata.normalize("NFC", prompt).replace("\r\n", "\n").strip()
    return "p-" + short(digest_text(text), 16)


def shown(value: Any) -> str:
    """Quotes a value, cut short enough for a message."""
    text = as_text(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")
