"""Preview a report, and download it."""

import streamlit as st

from workbench.ui import reporting, session

st.title("Report")
name = reporting.pick_subject()

with st.container(horizontal=True, gap="large"):
    with_text = not st.checkbox(
        "Leave out the submissions' text",
        help="Also the briefs, the judge's reasons, reviewers' notes, probe logs and warnings that may quote them.",
    )
    withheld = st.checkbox(
        "Put traces in the bundle",
        help="Traces and other withheld fields. They never appear in any other format.",
        disabled=not with_text,
    )
reporting.downloads(name, with_text, withheld)

st.header("Preview")
if any(entry.name == name for entry in session.comparisons()):
    st.caption("Single duels are in the download but not here, so that your votes on the Review page stay blind.")
reporting.preview(name, with_text)
