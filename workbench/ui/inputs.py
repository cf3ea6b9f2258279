"""Widgets that Streamlit lacks."""

import re
from decimal import Decimal
from typing import Literal, TypedDict, Unpack

import streamlit as st

from workbench.errors import WorkbenchError
from workbench.ui import text

AT_ONCE = "0ms"
"""For a text field's `live`. Otherwise Escape in a popover, or Tab in a password field, loses what was typed."""

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")
_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)")


def read_number(title: str, typed: str, *, whole: bool = False) -> float | None:
    """Reads a number with a decimal point or comma, and refuses one like `1,000` that could have either meaning."""
    if not (typed := typed.strip()):
        return None
    grouped = _GROUPED.fullmatch(typed)
    if whole and (grouped or re.fullmatch(r"[+-]?\d+", typed)):
        return int(typed.replace(",", ""))
    if not whole and not grouped and _DECIMAL.fullmatch(typed):
        return float(typed.replace(",", "."))
    like = "a whole number, such as 200" if whole else "a number without thousands separators, such as 0.5 or 1000"
    raise WorkbenchError("bad_setting", f"“{title}” takes {like}, and not {typed}.")


def as_typed(number: float | None) -> str:
    """Writes a number for a field, with all of its digits."""
    return "" if number is None else f"{Decimal(str(number)).normalize():f}"


class NumberOptions(TypedDict, total=False):
    """Arguments of `st.number_input`. The field takes whole numbers where `min_value` or `step` is an `int`."""

    min_value: float
    step: float
    format: str
    placeholder: str
    help: str
    width: int


def optional_number(label: str, before: float | None, key: str, **options: Unpack[NumberOptions]) -> float | None:
    """Draws a field for a whole number that begins with `before` and can be emptied.

    Given as the widget's `value`, the number would come back while the field showed none.
    """
    st.session_state.setdefault(key, before)
    return st.number_input(label, value=None, key=key, persist_state="session", **options)


def optional_decimal(
    label: str,
    before: float | None,
    key: str,
    placeholder: str | None = None,
    *,
    help: str | None = None,
    width: int | Literal["stretch"] = "stretch",
) -> float | str | None:
    """Draws a field for a number with decimals. A browser's own number field would read `0,50` as 50.

    Text that is no number is returned as it is, so that the setting is refused and not left at its default.
    """
    typed = st.text_input(
        label, as_typed(before), key=key, persist_state="session", placeholder=placeholder, help=help, width=width
    )
    try:
        return read_number(label, typed)
    except WorkbenchError as error:
        text.notice(error.text, "error")
        return typed
