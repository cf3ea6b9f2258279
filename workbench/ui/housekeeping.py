"""The Overview's forms that rename, delete and forget."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from workbench import api
from workbench.api import workspace
from workbench.api.housekeeping import Housekeeping, Kind
from workbench.ui import panels, session, text
from workbench.ui.inputs import AT_ONCE

_DONE, _ROUND = "housekeeping done", "housekeeping round"


def panel() -> None:
    """Draws the three forms, for the operator alone."""
    if session.viewer().role != "operator":
        return
    campaigns = list(workspace.campaigns(session.workspace()))
    done: Housekeeping | None = st.session_state.pop(_DONE, None)
    if not campaigns and not done:
        return
    if not (fold := panels.lazy_fold("Rename, delete, or forget a task", "cleaning_services", "housekeeping")):
        return
    things: dict[str, tuple[Kind, str]] = {one.name: ("study", one.name) for one in session.studies()}
    things |= {f"campaign / {name}": ("campaign", name) for name in campaigns}  # no study's name has a slash
    with fold:
        with st.container():  # always there, so that what follows keeps its place
            if done:
                text.notice(done.summary, "success")
                _lists({title: lines for title, lines in done.sections.items() if lines is done.out_of_reach})
        renaming, deleting, forgetting = st.tabs(["Rename", "Delete", "Forget a task"])
        with renaming, session.errors():
            _rename(things)
        with deleting, session.errors():
            if chosen := st.selectbox("What to delete", things, index=None, key=_key("deleted"), width=560):
                kind, name = things[chosen]
                _confirmed("Delete", partial(api.delete, name, kind=kind, workspace=session.workspace()))
        with forgetting, session.errors():
            _forget(campaigns)


def _key(name: str) -> str:
    """Gives the fields new keys after each change, which empties them."""
    return f"housekeeping {name} {st.session_state.get(_ROUND, 0)}"


def _rename(things: dict[str, tuple[Kind, str]]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox("What to rename", things, index=None, key=_key("renamed"))
        new = st.text_input("New name", key=_key("new name"), live=AT_ONCE).strip()
        wanted = st.button("Rename", disabled=not (chosen and new))
    st.caption("Links to the old name still open.")
    if wanted and chosen:
        kind, name = things[chosen]
        _finish(api.rename(name, new, kind=kind, workspace=session.workspace()))


def _forget(campaigns: list[str]) -> None:
    st.caption("For a customer who asks to be erased. The task's text goes, and its verdicts stay.")
    with st.container(horizontal=True):
        campaign = st.selectbox("A campaign that has the task", campaigns, index=None, key=_key("campaign"))
        task = st.text_input("Task id", key=_key("task")).strip()
    if campaign and task:
        _confirmed("Forget the task", partial(api.forget, campaign, task=task, workspace=session.workspace()))


def _confirmed(label: str, act: Callable[..., Housekeeping]) -> None:
    """Says what would go, and acts once the user has agreed to exactly that."""
    planned = act(dry_run=True)
    _lists(planned.sections)
    text.notice(planned.summary)
    agreed = st.checkbox("I understand that this cannot be undone", key=_key(f"agreed {planned.name} {planned}"))
    if st.button(label, type="primary", disabled=not agreed) and agreed:
        with st.spinner("Erasing"):
            _finish(act())


def _lists(sections: dict[str, list[str]]) -> None:
    text.facts((title, " ".join(lines)) for title, lines in sections.items())


def _finish(done: Housekeeping) -> None:
    st.session_state[_DONE], st.session_state[_ROUND] = done, st.session_state.get(_ROUND, 0) + 1
    st.rerun()
