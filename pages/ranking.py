"""Several candidates against one baseline: which could be best."""

import streamlit as st

from workbench.ui import panels, session, text
from workbench.ui.ranking.starting import start_ranking
from workbench.ui.ranking.table import show_ranking

panels.style()
title = st.container(horizontal=True, vertical_alignment="center")
title.title("Ranking")
names = [entry.name for entry in session.studies("ranking")]
asked = st.query_params.get("ranking")
if asked and asked not in names:
    text.notice(f"There is no ranking named “{asked}” here.")

if "new" in st.query_params or not names:
    start_ranking()
else:
    with title:
        session.link("ranking", "New ranking", new="")
    st.session_state["ranking"] = asked if asked in names else None if asked else names[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.selectbox(
            "Ranking",
            names,
            index=None,
            key="ranking",
            on_change=lambda: st.query_params.update(ranking=st.session_state["ranking"] or names[0]),
            label_visibility="collapsed",
            placeholder="Choose a ranking",
            width=440,
        )
        badges = st.container()
    if name:
        show_ranking(name, badges)
