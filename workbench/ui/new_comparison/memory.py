"""The page runs again on every click. What was slow to work out is kept until its inputs change."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import streamlit as st

from workbench.errors import WorkbenchError
from workbench.importers import Imported, Upload

Value = TypeVar("Value")


def _signature(value: Any) -> Any:
    if isinstance(value, Imported):
        return [(campaign.name, campaign.digest) for campaign in value.campaigns], value.verdicts, value.notices
    if isinstance(value, dict):
        return {name: _signature(part) for name, part in value.items()}
    return [_signature(part) for part in value] if isinstance(value, list) else value


def _kept() -> dict[str, tuple[Any, Any]]:
    kept: dict[str, tuple[Any, Any]] = st.session_state.setdefault("composer memory", {})
    return kept


def knows(slot: str, inputs: list[Any]) -> bool:
    return slot in _kept() and _kept()[slot][0] == _signature(inputs)


def remembered(slot: str, inputs: list[Any], work: Callable[[], Value]) -> Value:
    """A refusal is remembered too."""
    if not knows(slot, inputs):
        try:
            outcome: Any = work()
        except WorkbenchError as error:
            outcome = error
        _kept()[slot] = (_signature(inputs), outcome)
    outcome = _kept()[slot][1]
    if isinstance(outcome, WorkbenchError):
        raise outcome.with_traceback(None)
    return cast(Value, outcome)


def forget() -> None:
    _kept().clear()


def upload(label: str, key: str, **options: Any) -> Upload | None:
    file = st.file_uploader(label, key=key, **options)
    return None if file is None else remembered(key, [file.file_id], lambda: Upload(file.name, file.getvalue()))
