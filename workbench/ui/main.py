"""Streamlit's entry script. Every request passes through here, and so through the login."""

from pathlib import Path

import streamlit as st

from workbench.ui import login, navigation, preload, session, text, visitor

HERE = Path(__file__).parent

# Without an icon of our own, the browser would fetch the page's from Google.
st.set_page_config(page_icon=HERE / "icon.svg", layout="wide", initial_sidebar_state=220)
st.html(HERE / "style.css")
st.html(HERE / "panels.css")
st.logo(HERE / "icon.svg")
text.run_script("history", (HERE / "history.js").read_text(encoding="utf-8"))

viewer = session.viewer()
# Every path is known to every visitor, so that a deep link outlives the login; what is run is decided here.
page = st.navigation(
    [navigation.page_at(path) for path in navigation.SCREENS],
    position="sidebar" if viewer.role == "operator" else "hidden",
)
st.set_page_config(page_title=f"{page.title} · Duel Workbench")
if not session.admitted():
    login.sign_in()
    st.stop()
if viewer.role == "reviewer" and page.url_path != "review":
    session.go("review", comparison=st.query_params.get("comparison"))
if viewer.shared:
    login.stay_signed_in(visitor.forget)
with session.errors():
    session.follow_renames()
    page.run()
if viewer.role == "operator":
    text.run_script("preload", preload.script())
