"""Keeps what was slow to work out until its inputs change, since a page runs again on every click."""

from collections.abc import Callable, Sequence
from typing import TypeVar, cast

import streamlit as st

from workbench.api.types import Imported, Upload
from workbench.errors import WorkbenchError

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


def forget() -> None:
    _kept().clear()


def upload(label: str, key: str, *, help: str | None = None, label_hidden: bool = False) -> Upload | None:
    """Draws a field for one file, and returns the file once there is one."""
    file = st.file_uploader(label, key=key, help=help, label_visibility="collapsed" if label_hidden else "visible")
    return None if file is None else remembered(key, [file.file_id], lambda: Upload(file.name, file.getvalue()))
