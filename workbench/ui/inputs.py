"""Widgets that Streamlit lacks."""

from typing import TypedDict, Unpack

import streamlit as st


class NumberOptions(TypedDict, total=False):
    """Arguments of `st.number_input`. The field takes whole numbers where `min_value` or `step` is an `int`."""

    min_value: float
    step: float
    format: str
    placeholder: str
    help: str
    width: int


def optional_number(label: str, before: float | None, key: str, **options: Unpack[NumberOptions]) -> float | None:
    """Draws a number field that begins with `before` and can be emptied.

    Given as the widget's `value`, the number would come back while the field showed none.
    """
    st.session_state.setdefault(key, before)
    return st.number_input(label, value=None, key=key, **options)
