"""Keys typed into a page. They stay in this session's memory, each tied to the server that it was typed for."""

from collections.abc import Iterable

import streamlit as st

from workbench.protocol import Judge
from workbench.ui.inputs import AT_ONCE


def _slot(judge: Judge) -> tuple[str, str | None]:
    return judge.provider, judge.base_url


def _typed() -> dict[tuple[str, str | None], str]:
    typed: dict[tuple[str, str | None], str] = st.session_state.setdefault("typed keys", {})
    return typed


def typed_keys(judges: Iterable[Judge]) -> dict[str, str]:
    """Returns the keys that were typed for these judges, by label, as a run's options take them."""
    return {judge.label: key for judge in judges if (key := _typed().get(_slot(judge)))}


def key_input(judge: Judge, place: str) -> None:
    """Draws the field for a judge's key. `place` tells apart several such fields on one page."""
    widget = f"{place} key {_slot(judge)}"

    def keep() -> None:
        _typed()[_slot(judge)] = st.session_state[widget].strip()

    optional = not judge.traits.key_variables and not judge.api_key_env
    st.text_input(
        f"Key for {judge.provider}" + (", if the server needs one" if optional else ""),
        type="password",
        key=widget,
        on_change=keep,
        live=AT_ONCE,
        autocomplete="off",
        placeholder="Using the key that you typed" if _typed().get(_slot(judge)) else None,
        help="It stays in memory, is sent only to this judge's server, and is forgotten when you reload.",
        width=440,
    )
