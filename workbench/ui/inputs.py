"""Widgets that Streamlit lacks."""

from typing import Any

import streamlit as st


def optional_number(label: str, before: float | None, key: str, **options: Any) -> Any:
    """A number that can be emptied. Given as the widget's `value`, it would come back while the field showed none."""
    st.session_state.setdefault(key, before)
    return st.number_input(label, value=None, key=key, **options)
