"""The parts of the Report page."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from workbench.api.reporting import MEDIA_TYPES, check_csv, preview_html, report_bytes
from workbench.errors import WorkbenchError
from workbench.reports.pdf import find_browser
from workbench.store import Store
from workbench.studies import family_of
from workbench.ui import session, text
from workbench.ui.cache import analysed

_SUBJECTS = {"comparison": "A comparison", "audit": "An audit", "scoring": "A scoring", "history": "The history"}
_FORMATS = {
    ".html": ("HTML", "One file that works offline."),
    ".pdf": ("PDF", "The HTML report, printed."),
    ".md": ("Markdown", "Short enough for a pull request."),
    ".xlsx": ("Excel", "A summary, and a row for each duel, draw and label."),
    ".csv": ("CSV", "The main table, such as a row for each duel."),
    ".json": ("JSON", "The figures, for scripts."),
    ".zip": ("Bundle", "All that anyone needs to verify the result."),
}


def pick_subject() -> str | None:
    """The name of a study, or None for the history."""
    names: dict[str, list[str]] = {}
    for entry in session.studies():
        family = family_of(entry.protocol)
        names.setdefault("audit" if family == "helper" else family, []).append(entry.name)
    if not names:
        return session.pick_comparison()  # says how to start
    options = [subject for subject in _SUBJECTS if subject in names or subject == "history"]
    asked = st.query_params.get("of")
    st.session_state["report_of"] = asked if asked in options else options[0]
    subject = st.segmented_control(
        "Report on",
        options,
        format_func=_SUBJECTS.__getitem__,
        required=True,
        key="report_of",
        on_change=lambda: st.query_params.from_dict({"of": st.session_state["report_of"]}),
    )
    if subject == "comparison":
        return session.pick_comparison()
    return None if subject in (None, "history") else _pick_name(names[str(subject)])


def _pick_name(names: list[str]) -> str:
    asked = st.query_params.get("name", names[0])
    if asked not in names:
        text.notice(f"There is nothing of this kind named “{asked}” here. Choose one below.")
    st.session_state["report_name"] = asked if asked in names else None
    name = st.selectbox(
        "Name",
        names,
        index=None,
        key="report_name",
        on_change=lambda: st.query_params.update(name=st.session_state["report_name"] or names[0]),
        label_visibility="collapsed",
        width=440,
    )
    if name is None:
        st.stop()
    return name


def _obstacles(name: str | None, with_text: bool, withheld: bool) -> dict[str, str]:
    """Why a format cannot be had. A download that fails once it has begun can show no reason."""
    obstacles = {}
    try:
        find_browser()
    except WorkbenchError as error:
        obstacles[".pdf"] = error.text
    data: Any = analysed(session.workspace(), name) if name else None
    # Where there are duels there are rows, and making them takes long for a large study.
    if not (getattr(getattr(data, "detail", None), "duels", None) if name else session.comparisons()):
        try:
            check_csv(session.workspace(), name, data)
        except WorkbenchError as error:
            obstacles[".csv"] = error.text
    if name and not with_text:
        obstacles[".zip"] = "A bundle cannot leave out the text, which verifying needs."
    elif not withheld and any(one.name == name and one.protocol.study == "trace" for one in session.studies()):
        obstacles[".zip"] = "This audit's requests hold the traces, so its bundle must include them."
    return obstacles


def downloads(name: str | None, with_text: bool, withheld: bool) -> None:
    obstacles = _obstacles(name, with_text, withheld)
    stem = re.sub(r"[^\w.-]+", "-", name or "history")
    with st.container(horizontal=True):
        for suffix, (label, purpose) in _FORMATS.items():
            if name is None and suffix == ".zip":
                continue
            options = {"text": with_text, "withheld": withheld and suffix == ".zip"}
            st.download_button(
                label,
                partial(report_bytes, session.workspace(), name, suffix, **options),
                file_name=stem + suffix,
                mime=MEDIA_TYPES[suffix],
                help=purpose,
                on_click="ignore",
                type="primary" if suffix == ".html" else "secondary",
                icon=":material/download:",
                disabled=suffix in obstacles,
            )
    for reason in obstacles.values():
        text.caption(reason)


@st.cache_data(max_entries=4, show_spinner="Making the preview")
def _page(folder: Path, name: str | None, with_text: bool, revision: object, _data: Any) -> str:
    return preview_html(folder, name, text=with_text, data=_data)


def preview(name: str | None, with_text: bool) -> None:
    with Store(session.workspace(), create=False) as store:
        revision = store.revision()
    data: Any = analysed(session.workspace(), name) if name else None
    # During a run the findings can lag behind the revision, so their count of calls is part of the key.
    page = _page(session.workspace(), name, with_text, (revision, name and data.usage.calls), data)
    # The report escapes all text, and its own policy lets no other script run.
    st.container(border=True).iframe(page, height=900, alt="Preview of the report")
