"""The parts of the Report page."""

import re
from functools import partial
from pathlib import Path

import streamlit as st

from workbench.api import running, workspace
from workbench.api.downloads import unavailable_formats
from workbench.api.reporting import MEDIA_TYPES, preview_html, report_bytes
from workbench.api.types import StudyFindings
from workbench.ui import session, text
from workbench.ui.inputs import pick_name

_SUBJECTS = {
    "comparison": "A comparison",
    "ranking": "A ranking",
    "audit": "An audit or explanation",
    "scoring": "A scoring",
    "history": "The history",
}
_FAMILIES: dict[str, list[workspace.Family]] = {
    "comparison": ["comparison"],
    "ranking": ["ranking"],
    "audit": ["audit", "helper"],
    "scoring": ["scoring"],
}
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
    """Draws the choice of what to report on. Returns the name of a study, or None for the history."""
    names = {subject: [entry.name for entry in session.studies(*families)] for subject, families in _FAMILIES.items()}
    if not any(names.values()):
        return session.pick_comparison()  # says how to start
    options = [subject for subject in _SUBJECTS if names.get(subject) or subject == "history"]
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
    if subject is None or subject == "history":
        return None
    asked = st.query_params.get("name", names[subject][0])
    if asked not in names[subject]:
        text.notice(f"There is nothing of this kind named “{asked}” here. Choose one below.")
    if (name := pick_name("Name", "name", names[subject], asked)) is None:
        st.stop()
    return name


def downloads(name: str | None, with_text: bool, withheld: bool) -> None:
    """Draws a download button for each format, and says why any is disabled."""
    obstacles = unavailable_formats(session.workspace(), name, text=with_text, withheld=withheld)
    stem = re.sub(r"[^\w.-]+", "-", name or "history")
    with st.container(horizontal=True):
        for suffix, (label, purpose) in _FORMATS.items():
            options = {"text": with_text, "withheld": withheld and with_text and suffix == ".zip"}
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
def _page(folder: Path, name: str | None, with_text: bool, revision: object, _data: StudyFindings | None) -> str:
    return preview_html(folder, name, text=with_text, data=_data)


def preview(name: str | None, with_text: bool) -> None:
    """Shows the HTML report in a frame."""
    revision, data = workspace.revision(session.workspace()), session.study_findings(name) if name else None
    # During a run every call changes the revision, and the findings lag behind it, so their own count of calls decides.
    busy = name is not None and running.status(name, session.workspace()).running
    page = _page(session.workspace(), name, with_text, (busy or revision, getattr(data, "usage", None)), data)
    # The report escapes all text, and its own policy lets no other script run.
    st.container(border=True).iframe(page, height=900, alt="Preview of the report")
