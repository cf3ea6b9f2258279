"""What every page needs: the workspace, who is looking, the chosen comparison and its findings."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import streamlit as st

from workbench.api import workspace as stored
from workbench.api.cache import analysed
from workbench.api.types import Comparison, StudyEntry, StudyFindings
from workbench.digest import digest, short
from workbench.errors import WorkbenchError
from workbench.ui import login, navigation, text
from workbench.ui.sharing import Role, passwords

_FOR_REVIEWERS = ("bad_reviewer",)
"""The errors whose text a reviewer may read. Any other could name a comparison, a campaign or a task."""


@dataclass(frozen=True)
class Viewer:
    """Who is using the page."""

    role: Role
    shared: bool
    """The app asks for passwords, so its users are not trusted with the machine that it runs on."""


def workspace() -> Path:
    return stored.workspace_folder()


def viewer() -> Viewer:
    if not passwords():
        return Viewer("operator", shared=False)
    return Viewer(login.role() or "reviewer", shared=True)


def admitted() -> bool:
    """Whether the visitor may use the app. Fragments and callbacks must ask, since they skip the login."""
    return not passwords() or login.role() is not None


def is_dark() -> bool:
    return st.context.theme.type == "dark"


def studies(*families: stored.Family) -> list[StudyEntry]:
    """Lists the workspace's studies of these families, or all of them, newest first."""
    return stored.studies(workspace(), *families)


def comparisons() -> list[StudyEntry]:
    return studies("comparison")


def study_findings(name: str) -> StudyFindings:
    """Returns the findings of a study of any family. All sessions share them, so never change them."""
    return analysed(workspace(), name)


def findings(name: str) -> Comparison:
    """Returns a comparison's findings."""
    return cast(Comparison, study_findings(name))


def alias(entry: StudyEntry) -> str:
    """Makes a neutral name for a comparison in a reviewer's URL, since its own usually holds both campaigns'."""
    return short(digest([entry.name, entry.seal]), 8)


def follow_renames() -> None:
    """Puts the current name in place of a former one in the operator's URL, so that old links still open."""
    if viewer().role != "operator" or not st.query_params:
        return
    former = stored.former_names(workspace())
    for field in ("comparison", "amends", "extends", "audit", "scoring", "ranking", "name"):
        if now := former.get(st.query_params.get(field, "")):
            st.query_params[field] = now
    if (asked := st.query_params.get("campaign")) and (now := stored.renamed_campaign(workspace(), asked)):
        st.query_params["campaign"] = now


def pick_comparison(*, neutral: bool = False) -> str:
    """Draws the selector of comparisons, which the URL follows, and returns the chosen name or stops the page.

    With `neutral` the URL holds no name, so it can be sent to reviewers. They see none in the selector either.
    """
    nameless = viewer().role == "reviewer"
    neutral = neutral or nameless
    entries = {alias(entry) if neutral else entry.name: entry for entry in comparisons()}
    if not entries:
        _nothing_yet()
    known = {handle: key for key, entry in entries.items() for handle in (alias(entry), entry.name)}
    for old, now in stored.former_names(workspace()).items():
        if now in known:
            known |= dict.fromkeys((old, alias(entries[known[now]]._replace(name=old))), known[now])
    asked = st.query_params.get("comparison")
    if asked and asked not in known:
        text.notice(f"There is no comparison named “{asked}” here. Choose one below.")
        st.session_state["picked"] = None
    else:
        st.session_state["picked"] = known.get(asked or st.session_state.get("comparison", ""), next(iter(entries)))
    titles = {
        key: f"Comparison {key}, sealed {entry.created[:10]}" if nameless else entry.name
        for key, entry in entries.items()
    }
    key = st.selectbox(
        "Comparison",
        titles,
        index=None if st.session_state["picked"] is None else 0,
        format_func=titles.__getitem__,
        key="picked",
        on_change=_follow_picker,
        label_visibility="collapsed",
        placeholder="Choose a comparison",
        width=440,
    )
    if key is None:
        st.stop()
    if asked != key:
        st.query_params["comparison"] = key
    st.session_state["comparison"] = entries[key].name
    return entries[key].name


def _follow_picker() -> None:
    """Puts the chosen comparison in the URL, and drops what belonged to the one before, such as a duel's key."""
    picked = st.session_state["picked"]
    st.query_params.from_dict(_query({"comparison": picked, "view": st.query_params.get("view")}))


def _nothing_yet() -> None:
    if viewer().role == "reviewer":
        text.body("There is nothing to review yet. Come back when the operator has run a comparison.")
    else:
        text.body("There is no comparison yet. Make one from your own files, or open the example from the overview.")
        with st.container(horizontal=True):
            link("new", "New comparison")
            link("overview", "Overview")
    st.stop()


def _query(values: dict[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in values.items() if value is not None}


def go(page: str, **query: object) -> None:
    """Switches to the page at a URL path, such as `results` or `overview`. Not for use in a callback."""
    st.switch_page(navigation.page_at(page), query_params=_query(query))


def link(page: str, label: str, **query: object) -> None:
    """Draws a link to a page that the viewer may open. The label is Markdown, so it must hold no user's text."""
    if viewer().role == "operator" or page == "review":
        icon = ":material/lock:" if page == "new" and "comparison" in query else None  # the sealed settings
        st.page_link(navigation.page_at(page), label=label, icon=icon, query_params=_query(query))


@contextmanager
def errors() -> Iterator[None]:
    """Shows what went wrong in the block, and goes on after it."""
    try:
        yield
    except WorkbenchError as error:
        told = viewer().role == "operator" or error.code in _FOR_REVIEWERS
        text.notice(error.text if told else f"This cannot be shown ({error.code}). Please tell the operator.", "error")
    except Exception:
        logging.getLogger("workbench").exception("A page failed")
        text.notice("This part failed unexpectedly. The terminal that runs the app has the details.", "error")
