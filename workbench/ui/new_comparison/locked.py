"""A sealed comparison's settings, which can be read but not changed."""

import streamlit as st

from workbench.api import running, workspace
from workbench.api.sealing import seal_record
from workbench.presentation.protocol import draft_facts
from workbench.ui import session, text
from workbench.ui.run_panel import run_panel


def show_locked(name: str) -> None:
    """Draws a sealed comparison: its run, its settings and its seal file."""
    sealed = workspace.sealed(session.workspace(), name, comparison=True)
    found, protocol = session.findings(name), sealed.protocol
    st.title(":material/lock: Sealed")
    text.heading(name)
    text.badges(text.marks(found, running=running.status(name, session.workspace()).running))
    run_panel(name)
    if protocol.by_people and found.state != "complete":
        session.link("review", "**Vote on the duels** :material/arrow_forward:", comparison=name)
    if found.state in ("complete", "stopped_early"):
        with st.container(border=True):
            text.headline(found.summary)
            session.link("results", "**See the results** :material/arrow_forward:", comparison=name)
    elif found.state == "partial":
        session.link("results", "See the results so far", comparison=name)

    st.subheader("The settings")
    st.caption("These can no longer be changed. To correct one, amend the comparison: that makes a new one.")
    when = sealed.created[:16].replace("T", " ")
    text.facts([*draft_facts(sealed, {}), ("Sealed", f"{when} UTC"), ("Seal", sealed.seal)])
    with st.expander("The rubric"):
        text.body(protocol.rubric)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the seal file",
            seal_record(sealed),
            f"{name}.seal.json",
            "application/json",
            icon=":material/download:",
            on_click="ignore",
        )
        session.link("new", "Amend it", amends=name)
        session.link("new", "Begin another comparison")
    st.caption("A seal shows edits, but cannot prove its own date. Commit this file before the run to prove that too.")
