"""Keeps what was slow to work out until its inputs change, since a page runs again on every click."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar, cast

import streamlit as st

from workbench.api.types import Imported, Upload
from workbench.errors import WorkbenchError
from workbench.ui import text

Value = TypeVar("Value")


def _signature(value: object) -> object:
    """Returns a stand-in for an input that is quick to compare: a campaign's digest in place of its content."""
    if isinstance(value, Imported):
        return [(campaign.name, campaign.digest) for campaign in value.campaigns], value.verdicts, value.notices
    if isinstance(value, dict):
        return {name: _signature(part) for name, part in value.items()}
    return [_signature(part) for part in value] if isinstance(value, list) else value


def _kept() -> dict[str, tuple[object, object]]:
    kept: dict[str, tuple[object, object]] = st.session_state.setdefault("remembered", {})
    return kept


def knows(slot: str, inputs: Sequence[object]) -> bool:
    """Whether the slot holds a result for these inputs."""
    return slot in _kept() and _kept()[slot][0] == _signature(list(inputs))


def remembered(slot: str, inputs: Sequence[object], work: Callable[[], Value]) -> Value:
    """Returns the result of `work`, which is called again only when the inputs change. An error is kept too."""
    if not knows(slot, inputs):
        try:
            outcome: object = work()
        except WorkbenchError as error:
            outcome = error
        _kept()[slot] = (_signature(list(inputs)), outcome)
    outcome = _kept()[slot][1]
    if isinstance(outcome, WorkbenchError):
        raise outcome.with_traceback(None)
    return cast(Value, outcome)


def form_key(name: str) -> str:
    """Returns what begins the keys of a form's widgets, which keep their values until `forget` is called."""
    return f"{name} {st.session_state.get('form round', 0)}"


def forget() -> None:
    """Empties the forms, with their uploads."""
    _kept().clear()
    st.session_state.pop("uploads", None)
    st.session_state["form round"] = st.session_state.get("form round", 0) + 1


def upload(label: str, key: str, *, help: str | None = None, label_hidden: bool = False) -> Upload | None:
    """Draws a field for one file, and returns the file. It is kept here, since the field forgets it with the page."""
    uploads: dict[str, Upload] = st.session_state.setdefault("uploads", {})

    def drop() -> None:
        uploads.pop(key, None)

    visibility: Literal["collapsed", "visible"] = "collapsed" if label_hidden else "visible"
    file = st.file_uploader(label, key=key, help=help, label_visibility=visibility, on_change=drop)
    if file is not None and key not in uploads:
        uploads[key] = Upload(file.name, file.getvalue())
    elif file is None and key in uploads:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.caption(f"Using {uploads[key].name}, which you uploaded earlier.")
            st.button("Remove", key=f"{key} remove", type="tertiary", on_click=drop)
    return uploads.get(key)
