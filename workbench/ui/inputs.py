"""Widgets that Streamlit lacks."""

import re
from decimal import Decimal
from typing import Literal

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


def optional_number(
    label: str,
    before: int | None,
    key: str,
    placeholder: str = "All",
    *,
    step: int = 1,
    help: str | None = None,
    width: int | Literal["stretch"] = "stretch",
) -> int | None:
    """Draws a field for a whole number, from 1 up, that begins with `before` and can be emptied.

    Given as the widget's `value`, the number would come back while the field showed none.
    """
    st.session_state.setdefault(key, before)
    return st.number_input(
        label,
        min_value=1,
        value=None,
        step=step,
        key=key,
        persist_state="session",
        placeholder=placeholder,
        help=help,
        width=width,
    )


def pick_name(label: str, field: str, names: list[str], asked: str, placeholder: str | None = None) -> str | None:
    """Draws a selector that puts its choice in the URL's `field`. It is empty where `asked` is none of the names."""
    key = f"picked {field}"
    st.session_state[key] = asked if asked in names else None
    return st.selectbox(
        label,
        names,
        index=None,
        key=key,
        on_change=lambda: st.query_params.update({field: st.session_state[key] or names[0]}),
        label_visibility="collapsed",
        placeholder=placeholder,
        width=440,
    )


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
